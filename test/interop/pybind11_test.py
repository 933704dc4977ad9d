"""Drives pybind11_module.cc. Usage: pybind11_test.py MODULE_FILE"""

import base64
import builtins
import concurrent.futures
import copy
import errno
import gc
import importlib.util
import multiprocessing
import os
import pickle
import shutil
import socket
import ssl
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
import time
import traceback
import unittest
import weakref

import outcome

MODULE_FILE = sys.argv[1]
sys.path.insert(0, os.path.dirname(MODULE_FILE))
# The harder case for two modules: the first one's symbols are in view of the second.
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
m = importlib.import_module("errors")

NAMES = """Cancelled Unknown InvalidArgument ExecutionTimeout NotFound AlreadyExists PermissionDenied
    ResourceExhausted PreconditionNotMet Aborted OutOfRange Unimplemented Internal Unavailable DataLoss
    Unauthenticated Fatal External InvalidType""".split()
BUILTINS = {3: ValueError, 5: LookupError, 11: IndexError, 19: TypeError, 8: MemoryError,
            12: NotImplementedError, 18: OSError, 17: SystemError}
PLACES = "here", "released", "thread"
Group = getattr(builtins, "ExceptionGroup", None)
needs_groups = unittest.skipUnless(Group, "ExceptionGroup needs Python 3.11")

# What rich() and errno(2) raised in Upshot 0.1, pickled as a list.
RELEASED_PICKLE = """
gASV/gIAAAAAAABdlCiMBmVycm9yc5SMFEludmFsaWRBcmd1bWVudEVycm9ylJOUjB1sb2FkaW5nOiBnb3QgMyBieXRlcywgbmVl
ZCA2NJSFlFKUfZQojA1fdXBzaG90X2J5dGVzlEOvCAMSHWxvYWRpbmc6IGdvdCAzIGJ5dGVzLCBuZWVkIDY0IjsKCGFjbWUuY29t
EhBXUk9OR19CWVRFX0NPVU5UGg0KCHByb3ZpZGVkEgEzGg4KCHJlcXVpcmVkEgI2NCI2CgZ1cHNob3QSB1JFUVVFU1QaBwoCaWQS
ATcaEgoKZXJyb3JfY29kZRIEMTAwMBoGCgRuYW1lKAAyFQgOEgdubyBkaXNrMggIERIEZ29uZZSMB2RldGFpbHOUXZQofZQojAZk
b21haW6UjAhhY21lLmNvbZSMBnJlYXNvbpSMEFdST05HX0JZVEVfQ09VTlSUjAZmaWVsZHOUfZQojAhwcm92aWRlZJSMATOUjAhy
ZXF1aXJlZJSMAjY0lHV1fZQojAZkb21haW6UjAZ1cHNob3SUjAZyZWFzb26UjAdSRVFVRVNUlIwGZmllbGRzlH2UKIwCaWSUjAE3
lIwKZXJyb3JfY29kZZSMBDEwMDCUjARuYW1llIwAlHV1ZYwKcmVxdWVzdF9pZJRLB4wKZXJyb3JfY29kZZRN6AN1YowGZXJyb3Jz
lIwNTm90Rm91bmRFcnJvcpSTlIwib3BlbmluZzogTm8gc3VjaCBmaWxlIG9yIGRpcmVjdG9yeZSFlFKUfZQoaAhDWQgFEiJvcGVu
aW5nOiBObyBzdWNoIGZpbGUgb3IgZGlyZWN0b3J5IjEKBnVwc2hvdBIMU1lTVEVNX0VSUk9SGgoKBXZhbHVlEgEyGg0KCGNhdGVn
b3J5EgEwlGgKXZR9lCiMBmRvbWFpbpSMBnVwc2hvdJSMBnJlYXNvbpSMDFNZU1RFTV9FUlJPUpSMBmZpZWxkc5R9lCiMBXZhbHVl
lIwBMpSMCGNhdGVnb3J5lIwBMJR1dWF1YmUu
"""


def caught(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")


def raiser(error):
    def callback():
        raise error
    return callback


def fail_richly():
    m.rich()


def in_fresh_process(code, given=b""):
    done = subprocess.run([sys.executable, "-X", "dev", "-c", textwrap.dedent(code)], input=given,
                          capture_output=True, cwd=os.path.dirname(MODULE_FILE), timeout=60)
    return done.returncode, (done.stdout + done.stderr).decode()


def load_second_copy():
    with tempfile.TemporaryDirectory() as directory:
        spec = importlib.util.spec_from_file_location("other.errors", shutil.copy(MODULE_FILE, directory))
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module


class GoingOut(unittest.TestCase):
    def assert_rich(self, error):
        self.assertIs(type(error), m.InvalidArgumentError)
        self.assertEqual(str(error), "loading: got 3 bytes, need 64")
        self.assertEqual((error.code, error.request_id, error.error_code), (3, 7, 1000))
        self.assertEqual(error.details[0], {"domain": "acme.com", "reason": "WRONG_BYTE_COUNT",
                                            "fields": {"provided": "3", "required": "64"}})
        self.assertTrue(m.raises_rich(raiser(error)))

    def test_each_code_is_an_error_and_a_builtin_however_it_leaves(self):
        for code, name in enumerate(NAMES, 1):
            for function in m.status, m.result, m.throw:
                error = caught(function, code, "100%s {}")
                for each in error, pickle.loads(pickle.dumps(error)):
                    self.assertIs(type(each), getattr(m, name + "Error"))
                    self.assertEqual(type(each).__bases__, (m.Error, BUILTINS.get(code, RuntimeError)))
                    self.assertEqual((str(each), each.code, each.details), ("100%s {}", code, []))
                    self.assertEqual((each.request_id, each.error_code, each.__cause__), (None, None, None))

    def test_success_gives_the_value(self):
        self.assertIsNone(m.status(0, ""))
        self.assertIsNone(m.closed(False))
        self.assertEqual(m.result(0, "text"), "text")
        self.assertEqual(m.move_only().count, 5)
        m.reference().count = 9
        self.assertEqual(m.reference().count, 9)
        self.assertIn("-> str", m.result.__doc__)
        self.assertIn("-> None", m.status.__doc__)

    def test_details_and_causes_also_survive_a_pickle(self):
        error = caught(m.rich)
        error.mine = 1
        for each in error, pickle.loads(pickle.dumps(error)):
            self.assert_rich(each)
            self.assertEqual(each.mine, 1)
            self.assertEqual(repr(each.__cause__), "UnavailableError('no disk')")
            self.assertEqual(repr(each.__cause__.__cause__), "FatalError('gone')")

    def test_pickles_of_the_first_release_open_whole(self):
        rich, missing = pickle.loads(base64.b64decode(RELEASED_PICKLE))
        self.assert_rich(rich)
        self.assertEqual(repr(rich.__cause__.__cause__), "FatalError('gone')")
        self.assertIn("caused by FatalError: gone\n", rich.report())
        self.assertEqual(repr(missing), "NotFoundError('opening: No such file or directory')")
        self.assertEqual(m.number(raiser(missing)), 2)

    def test_the_report_is_on_the_exception_and_on_its_pickle(self):
        error = caught(m.rich)
        self.assertRegex(error.report(), r"^InvalidArgumentError: loading: got 3 bytes, need 64\n")
        self.assertRegex(error.report(), r"at +\S*pybind11_module.cc:\d+ in rich\n")
        self.assertRegex(error.__cause__.report(), r"^UnavailableError: no disk\n +at .* in rich\n")
        for each in pickle.loads(pickle.dumps(error)), copy.deepcopy(error):
            self.assertEqual(each.report(), error.report())
        self.assertEqual(m.NotFoundError("x").report(), "NotFoundError: x\n")

    def test_errors_cross_multiprocessing(self):
        with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            self.assert_rich(pool.submit(fail_richly).exception(timeout=60))

    def test_closed_and_joined_errors_have_their_details(self):
        for error in caught(m.closed, True), caught(m.joined):
            self.assertEqual([each["fields"] for each in error.details], [{"provided": "1", "required": "2"}])

    def test_a_long_chain_is_cut_with_a_mark(self):
        error = caught(m.deep)
        for _ in range(99):
            error = error.__cause__
        self.assertEqual((str(error), error.__cause__), ("[more errors were cut]", None))

    def test_invalid_utf8_is_escaped(self):
        self.assertEqual(str(caught(m.status, 5, b"caf\xc3\xa9 \xff\0!")), "caf\xe9 \\xff\0!")

    def test_other_exceptions_are_left_to_pybind11(self):
        self.assertIs(type(caught(m.throw_foreign)), IndexError)

    def test_each_library_raises_its_own_classes(self):
        self.assertIs(m.inner.NotFoundError, m.NotFoundError)
        other = load_second_copy()
        self.assertIsNot(other.Error, m.Error)
        self.assertIs(type(caught(other.throw, 5, "x")), other.NotFoundError)
        self.assertIs(type(caught(m.throw, 5, "x")), m.NotFoundError)
        self.assertTrue(other.raises_rich(m.rich))


class ComingIn(unittest.TestCase):
    def test_builtins_get_their_codes(self):
        for error, text in [
            (ValueError("100%s"), "InvalidArgumentError: ValueError: 100%s"),
            (KeyError("k"), "NotFoundError: KeyError: 'k'"),
            (IndexError(), "OutOfRangeError: IndexError"),
            (TypeError("x"), "InvalidTypeError: TypeError: x"),
            (MemoryError(), "ResourceExhaustedError: MemoryError"),
            (NotImplementedError(), "UnimplementedError: NotImplementedError"),
            (BrokenPipeError("x"), "ExternalError: BrokenPipeError: x"),
            (SystemError("x"), "InternalError: SystemError: x"),
            (ZeroDivisionError("\udcff"), "Error: ZeroDivisionError: \\udcff"),
            (m.FatalError("x"), "FatalError: x"),
            (m.Error("x"), "Error: x"),
        ]:
            self.assertEqual(m.describe(raiser(error)), text)
        self.assertEqual(m.describe(lambda: None), "OK")

    def test_an_odd_exception_is_still_an_error(self):
        class Unprintable(Exception):
            def __str__(self):
                raise ValueError()

        class Successful(m.Error):
            code = 0

        self.assertEqual(m.describe(raiser(Unprintable())), "Error: Unprintable: (printing threw)")
        self.assertEqual(m.describe(raiser(Successful("x"))), "InternalError: x")

    def test_causes_come_along_and_a_cycle_ends(self):
        outer, inner = ValueError("a"), caught(m.status, 5, "b")
        outer.__cause__, inner.__cause__ = inner, outer
        self.assertEqual(m.describe(raiser(outer)),
                         "InvalidArgumentError: ValueError: a; caused by NotFoundError: b")

    def test_an_error_passes_through_a_callback_whole(self):
        error = caught(m.relay, fail_richly)
        self.assertEqual((str(error), error.request_id), ("in a callback: loading: got 3 bytes, need 64", 7))
        self.assertEqual(str(error.__cause__.__cause__), "gone")

    def test_the_report_has_the_traceback_and_the_origin(self):
        report = m.report(raiser(ValueError()))
        self.assertRegex(report, r"pybind11_test.py:\d+ in callback\n")
        self.assertRegex(report, r"pybind11_module.cc:\d+ in call\n")

    def test_interrupts_and_exits_pass_through(self):
        for error in KeyboardInterrupt(), SystemExit(3):
            with self.assertRaises(type(error)) as raised:
                m.relay(raiser(error))
            self.assertIs(raised.exception, error)

    def test_a_builtin_os_error_comes_in_by_its_errno(self):
        class Mine(FileNotFoundError):
            pass

        for error, code, number in [
            (FileNotFoundError(2, "gone", "a.npy"), "NotFoundError", 2),
            (OSError(28, "full"), "ResourceExhaustedError", 28),
            (OSError(errno.ETIMEDOUT, "late"), "ExecutionTimeoutError", errno.ETIMEDOUT),
            (TimeoutError(), "ExecutionTimeoutError", 0),
            (ssl.SSLError(2, "want read"), "ExternalError", 0),
            (socket.herror(2, "try again"), "ExternalError", 0),
            (Mine(2, "gone"), "ExternalError", 0),
            (OSError(0, "x"), "ExternalError", 0),
            (OSError("2", "x"), "ExternalError", 0),
            (OSError(2**32 + 2, "x"), "ExternalError", 0),
            (OSError(2**64 + 2, "x"), "ExternalError", 0),
        ]:
            self.assertEqual((m.code(raiser(error)), m.number(raiser(error))), (code, number), repr(error))
        self.assertEqual(m.describe(raiser(FileNotFoundError(2, "gone", "a.npy"))),
                         "NotFoundError: FileNotFoundError: [Errno 2] gone: 'a.npy'")

    def test_the_text_counts_as_data(self):
        error = caught(m.redacted, raiser(ValueError("secret")))
        self.assertEqual((str(error), error.__cause__), ("ValueError: <redacted>", None))

    def test_a_long_chain_of_causes_comes_in_whole(self):
        error = KeyError("first")
        for _ in range(20000):
            error, error.__cause__ = ValueError(), error
        self.assertTrue(m.describe(raiser(error)).endswith("caused by NotFoundError: KeyError: 'first'"))


@needs_groups
class Groups(unittest.TestCase):
    def test_a_group_is_a_join(self):
        group = Group("both", [ValueError("a"), KeyError("b")])
        self.assertEqual(m.describe(raiser(group)),
                         "Error: ExceptionGroup: both (2 sub-exceptions): ValueError: a; KeyError: 'b'")
        self.assertIs(caught(m.relay, raiser(group)).__cause__, group)
        self.assertIs(caught(m.member, raiser(group), 1).__cause__, group.exceptions[1])

    def test_a_group_of_one_is_that_error(self):
        group = Group("one", [KeyError("b")])
        error = caught(m.on_thread, raiser(group))
        self.assertEqual(repr(error),
                         """NotFoundError("ExceptionGroup: one (1 sub-exception): KeyError: 'b'")""")
        self.assertIs(error.__cause__, group)

    def test_a_group_may_be_wide_or_deep_or_share_its_members(self):
        self.assertEqual(m.members(raiser(Group("wide", [KeyError(n) for n in range(20000)]))), 20000)
        deep = shared = KeyError()
        for _ in range(5000):
            deep = Group("deep", [KeyError(), deep])
        for _ in range(60):
            shared = Group("shared", [shared, shared])
        for group in deep, shared:
            self.assertEqual((m.code(raiser(group)), m.members(raiser(group))), ("NotFoundError", 2))

    def test_a_member_may_be_caused_by_its_group(self):
        member = ValueError("a")
        member.__cause__ = Group("g", [member])
        self.assertEqual(m.describe(raiser(member)), "InvalidArgumentError: ValueError: a; "
                         "caused by Error: ExceptionGroup: g (1 sub-exception)")
        self.assertEqual(m.describe(raiser(member.__cause__)),
                         "InvalidArgumentError: ExceptionGroup: g (1 sub-exception): ValueError: a")

    def test_the_originals_in_a_join_are_a_group(self):
        a, b = ValueError("a"), KeyError("b")
        self.assertEqual(caught(m.join, raiser(a), raiser(b)).__cause__.exceptions, (a, b))
        self.assertIs(caught(m.join, raiser(a), raiser(a)).__cause__, a)


class Errno(unittest.TestCase):
    def test_an_errno_gives_its_os_error(self):
        error = caught(m.errno, 2)
        for each in error, pickle.loads(pickle.dumps(error)), copy.copy(error):
            self.assertEqual(type(each).__bases__, (m.NotFoundError, FileNotFoundError))
            self.assertIs(type(each), type(error))
            self.assertEqual((each.errno, each.strerror, each.code), (2, "No such file or directory", 5))
            self.assertEqual(each.args, ("opening: No such file or directory",))
            self.assertEqual(traceback.format_exception_only(type(each), each),
                             ["errors.NotFoundError: opening: No such file or directory\n"])

    def test_every_code_keeps_its_bases_with_every_errno(self):
        for code, name in enumerate(NAMES, 1):
            for number in *errno.errorcode, 9999:
                error = caught(m.numbered, code, number, number % 2)
                for base in getattr(m, name + "Error"), type(OSError(number, "")):
                    self.assertIsInstance(error, base)
                self.assertEqual((error.errno, error.args), (number, ("x",)))

    def test_an_external_error_keeps_its_message(self):
        for number in errno.EIO, errno.ENOENT:
            error = caught(m.numbered, 18, number, 0)
            for each in error, pickle.loads(pickle.dumps(error)):
                self.assertEqual((str(each), each.errno), ("x", number))

    def test_a_number_of_another_category_is_no_errno(self):
        self.assertIs(type(caught(m.numbered, 5, 2, 2)), m.NotFoundError)

    def test_a_join_has_the_errno_that_all_its_members_have(self):
        self.assertEqual(caught(m.join, lambda: m.errno(2), raiser(OSError(2, "x"))).errno, 2)
        for other in OSError(13, "x"), KeyError():
            self.assertNotIsInstance(caught(m.join, lambda: m.errno(2), raiser(other)), OSError)

    def test_the_exception_and_its_class_open_in_a_fresh_process(self):
        error = caught(m.errno, 13)
        code = """import pickle, sys
cls, e = pickle.load(sys.stdin.buffer)
print(type(e) is cls, isinstance(e, PermissionError), e.errno, repr(e))"""
        for protocol in 0, pickle.HIGHEST_PROTOCOL:
            self.assertEqual(in_fresh_process(code, pickle.dumps((type(error), error), protocol)),
                             (0, "True True 13 PermissionDeniedError('opening: Permission denied')\n"))


class Calls(unittest.TestCase):
    def test_a_callback_gives_its_value_or_its_error_on_any_thread(self):
        for where in PLACES:
            self.assertEqual(m.step(where, lambda: None), "OK")
            self.assertEqual(m.step(where, raiser(KeyError("k"))), "NotFoundError: KeyError: 'k'")
            self.assertEqual(m.apply(where, lambda n: n + 1), "21")
            self.assertEqual(m.apply(where, lambda n: m.status(15, f"torn {n}")), "DataLossError: torn 20")
        self.assertEqual(m.count_of(m.move_only), 5)

    def test_an_override_gives_its_value_or_its_error_on_any_thread(self):
        class Good(m.Sink):
            def write(self, row):
                self.row = row

            def size(self):
                return self.row

        class Bad(m.Sink):
            def write(self, row):
                raise IndexError(row)

            def size(self):
                raise TimeoutError()

        for where in PLACES:
            good = Good()
            self.assertEqual((m.write(where, good), m.size(where, good)), ("OK", "3"))
            self.assertEqual(m.write(where, Bad()), "OutOfRangeError: IndexError: 3")
            self.assertEqual(m.size(where, Bad()), "ExecutionTimeoutError: TimeoutError")
            self.assertEqual(m.size(where, m.Sink()), "7")
            self.assertEqual(m.write(where, m.Sink()),
                             'UnimplementedError: Tried to call pure virtual function "Sink::write"')

    def test_overrides_of_other_types_are_left_to_pybind11(self):
        class Square(m.Sink):
            def shape(self):
                return 2, 2

        class Stuck(m.Sink):
            def close(self):
                raise KeyError()

        self.assertEqual(m.close(Square()), (2, 2))
        self.assertIs(type(caught(m.close, Stuck())), KeyError)
        self.assertEqual(repr(caught(m.close, m.Sink())),
                         """RuntimeError('Tried to call pure virtual function "Sink::shape"')""")

    def test_a_value_of_the_wrong_type_is_an_error(self):
        class Wordy(m.Sink):
            def size(self):
                return "many"

        text = "InvalidTypeError: Python returned {}, which does not convert to {}".format
        self.assertEqual(m.step("thread", lambda: False), text("bool", "None"))
        self.assertEqual(m.apply("thread", lambda n: None), text("NoneType", "int"))
        self.assertEqual(m.size("thread", Wordy()), text("str", "int"))
        self.assertIs(type(caught(m.count_of, lambda: None)), m.InvalidTypeError)

    def test_an_argument_that_python_cannot_take_is_an_error(self):
        self.assertRegex(m.give_unbound(lambda unbound: None), "^Error: pybind11::cast_error: ")

    def test_interrupts_and_exits_reach_a_python_caller_and_else_cancel(self):
        class Interrupted(m.Sink):
            def write(self, row):
                raise error

        for error in KeyboardInterrupt(), SystemExit():
            for function, argument in (m.step, raiser(error)), (m.write, Interrupted()):
                for where in "here", "released":
                    with self.assertRaises(type(error)) as raised:
                        function(where, argument)
                    self.assertIs(raised.exception, error)
                self.assertEqual(function("thread", argument), "CancelledError: " + type(error).__name__)
            self.assertIs(caught(m.on_thread, raiser(error)).__cause__, error)

    def test_functions_convert_as_others_do(self):
        self.assertEqual((m.is_set(print), m.is_set(None)), (True, False))
        self.assertIs(type(caught(m.is_set, 5)), TypeError)
        self.assertIs(type(caught(m.make_step())), m.InvalidArgumentError)

    def test_type_hints_are_those_of_the_plain_values(self):
        for hints, plain_hints in m.pairs_of_hints():
            self.assertEqual(hints, plain_hints)

    def test_an_object_casts_to_a_result(self):
        self.assertEqual(m.cast(4), 4)
        self.assertIs(type(caught(m.cast, "four")), RuntimeError)


class Originals(unittest.TestCase):
    def test_the_original_is_the_cause_with_its_traceback(self):
        for function, text in (m.relay, "in a callback: ValueError: a"), (m.on_thread, "ValueError: a"):
            original = ValueError("a")
            original.__cause__ = older = KeyError()
            error = caught(function, raiser(original))
            self.assertEqual((type(error), str(error)), (m.InvalidArgumentError, text))
            self.assertEqual((error.__cause__, original.__cause__), (original, older))
            frames = traceback.extract_tb(original.__traceback__)
            self.assertEqual([each.name for each in frames], ["callback"])

    def test_an_error_without_a_cause_is_an_original_too(self):
        for original in m.NotFoundError("x"), caught(m.status, 5, "x"):
            self.assertIs(caught(m.relay, raiser(original)).__cause__, original)

    def test_a_second_passage_changes_nothing(self):
        original = ValueError("a")
        self.assertIs(caught(m.relay, lambda: m.relay(raiser(original))).__cause__, original)
        self.assertTrue(m.same(raiser(original), lambda: m.on_thread(raiser(original))))

    def test_an_original_that_became_a_cause_ends_the_chain(self):
        original = ValueError("a")
        once = caught(m.as_cause, raiser(original))
        for error in once, caught(m.relay, raiser(once)):
            self.assertEqual(repr(error.__cause__), "InvalidArgumentError('first: ValueError: a')")
            self.assertIs(error.__cause__.__cause__, original)

    def test_another_library_finds_the_original(self):
        original, other = ValueError(), load_second_copy()
        self.assertIs(caught(other.relay, lambda: m.relay(raiser(original))).__cause__, original)

    def test_detached_errors_and_pickles_leave_the_original_out(self):
        class Local(Exception):
            pass

        pickled = pickle.loads(pickle.dumps(caught(m.on_thread, raiser(Local("a")))))
        for error in pickled, caught(m.detached, raiser(Local("a"))):
            self.assertEqual((str(error), error.__cause__), ("Local: a", None))


class Lifetimes(unittest.TestCase):
    def setUp(self):
        gc.disable()
        self.addCleanup(gc.enable)

    def fail_with_a_local(self):
        local = set()
        self.local = weakref.ref(local)
        raise ValueError()

    def test_a_traceback_lasts_as_long_as_its_error(self):
        m.store(self.fail_with_a_local)
        gc.collect()
        self.assertIsNotNone(self.local())
        m.clear_on_thread()  # It holds the GIL while it waits.
        time.sleep(0.001)
        self.assertIsNone(self.local())

    def test_a_cycle_through_the_exception_is_collected(self):
        def run():
            error = caught(m.relay, self.fail_with_a_local)
            self.assertIs(type(error.__cause__), ValueError)

        run()
        gc.collect()
        self.assertIsNone(self.local())

    def test_other_threads_release_tracebacks_while_the_main_one_waits(self):
        def is_released_by(action):
            time.sleep(0.05)
            m.describe(self.fail_with_a_local)
            action()
            return self.local() is None

        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            for action in gc.collect, lambda: m.step("here", lambda: None):
                self.assertTrue(pool.submit(is_released_by, action).result())

    def test_an_error_and_a_callback_outlive_the_interpreter(self):
        code = "import errors; errors.store(lambda: {}['k']); errors.call_at_exit(lambda: None)"
        text = "NotFoundError: KeyError: 'k'\nPreconditionNotMetError: the Python interpreter has ended\n"
        self.assertEqual(in_fresh_process(code), (0, text))


class Exit(unittest.TestCase):
    REFUSED = "PreconditionNotMetError: the Python interpreter has ended\n"
    # A call under way keeps its function's globals alive. So what must be destroyed at exit is put in `sys`.
    PRELUDE = """
        import atexit, os, sys, threading, time
        {before_import}
        import errors
        began = threading.Event()

        def as_callback(function):
            return function

        def as_override(function):
            global sink
            sink = type("Sink", (errors.Sink,), dict(write=lambda self, row: function()))()
            return sink

        def tick():
            began.set()
            time.sleep(0.01)

        def until_refused():
            began.set()
            while errors.step("thread", lambda: None) == "OK":
                time.sleep(0.001)
        """

    def assert_prints(self, text, code, before_import=""):
        """Runs the code twice, side by side: `given` makes a function a callback, and then an override."""
        prelude = textwrap.dedent(self.PRELUDE).format(before_import=before_import)
        code = textwrap.dedent(code)
        programs = [f"{prelude}\ngiven = as_{way}\n{code}" for way in ("callback", "override")]
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            self.assertEqual(list(pool.map(in_fresh_process, programs)), [(0, text)] * 2)

    def test_a_worker_is_refused_and_can_be_joined(self):
        self.assert_prints(self.REFUSED, "sys.worker = errors.Worker(given(tick))")

    def test_that_needs_no_registered_errors(self):
        self.assert_prints(self.REFUSED, "sys.worker = errors.Worker(given(tick)); began.wait()",
                           before_import="sys.skip_registering = True")

    def test_a_call_under_way_finishes_with_the_calls_that_it_makes(self):
        self.assert_prints("NotFoundError: KeyError: 'k'\n" + "InvalidArgumentError: ValueError: late\n", """
            def finish():
                until_refused()
                print(errors.describe(lambda: {}["k"]), flush=True)
                raise ValueError("late" if errors.step("released", lambda: None) == "OK" else "refused")

            sys.worker = errors.Worker(given(finish))
            began.wait()
            """)

    def test_a_call_under_way_may_go_through_another_library(self):
        self.assert_prints("OK\n" + self.REFUSED, """
            import importlib.util, shutil, tempfile
            with tempfile.TemporaryDirectory() as directory:
                copy = shutil.copy(errors.__file__, directory)
                spec = importlib.util.spec_from_file_location("other.errors", copy)
                other = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(other)

            def finish():
                until_refused()
                print(other.step("released", lambda: None), flush=True)

            sys.worker = errors.Worker(given(finish))
            began.wait()
            """)

    def test_every_atexit_function_can_use_other_threads(self):
        self.assert_prints("OK\n", "", "atexit.register(lambda: print(errors.step('thread', lambda: None)))")

    def test_an_atexit_function_may_be_the_first_to_start_a_worker(self):
        self.assert_prints(self.REFUSED, """
            @atexit.register
            def start():
                sys.worker = errors.Worker(given(tick))
                began.wait()
            """, before_import="sys.skip_registering = True")

    def test_the_exiting_thread_still_calls(self):
        for before_import in "", "sys.skip_registering = True":
            self.assert_prints("OK", """
                class Last:
                    def __del__(self, write=os.write, argument=given(lambda: None),
                                call=errors.step if given is as_callback else errors.write):
                        write(1, call("released", argument).encode())

                sys.last = Last()
                """, before_import)

    def test_a_call_that_never_returns_is_left_behind(self):
        self.assert_prints("", """
            def forever():
                while True:
                    tick()

            class Slow:
                def __del__(self, sleep=time.sleep):  # The call asks for the GIL while Python finalizes.
                    sleep(0.1)

            sys.slow = Slow()
            errors.detach(given(forever))
            began.wait()
            """)

    def test_a_forked_child_has_an_exit_of_its_own(self):
        self.assert_prints(self.REFUSED + "0\n", """
            import warnings
            warnings.simplefilter("ignore")  # Python warns of a fork in a process with threads.
            child_ended = threading.Event()
            errors.detach(given(lambda: began.set() or child_ended.wait()))
            began.wait()
            if os.fork() == 0:
                sys.worker = errors.Worker(tick)
            else:
                print(os.wait()[1])
                child_ended.set()
            """)

    def test_clearing_the_atexit_functions_is_not_an_exit(self):
        code = "import atexit, errors; atexit._clear(); print(errors.step('thread', lambda: None))"
        self.assertEqual(in_fresh_process(code), (0, "OK\n"))

    def test_an_override_outlives_the_interpreter(self):
        for before_import in "", "sys.skip_registering = True":
            code = f"import sys\n{before_import}\nimport errors\nerrors.write_at_exit(errors.Sink())"
            self.assertEqual(in_fresh_process(code), (0, "OK\n" + self.REFUSED))


class Races(unittest.TestCase):
    def test_a_free_threaded_python_runs_these_tests_without_a_gil(self):
        if sysconfig.get_config_var("Py_GIL_DISABLED"):
            self.assertFalse(sys._is_gil_enabled())

    def test_threads_that_register_at_once_get_the_same_classes(self):
        self.assertEqual(in_fresh_process("""
            import concurrent.futures, sys, threading, types
            sys.skip_registering = True
            import errors
            both_began = threading.Barrier(2)

            class Module(types.ModuleType):
                began = False

                @property
                def __name__(self):  # The classes are named after the module, so they are being made now.
                    if not self.began:
                        self.began = True
                        both_began.wait()
                    return "module"

            def register(module):
                errors.register(module)
                return module.NotFoundError

            with concurrent.futures.ThreadPoolExecutor(2) as pool:
                a, b = pool.map(register, [Module("a"), Module("b")])
            try:
                errors.status(5, "x")
            except a:
                print(a is b)
            """), (0, "True\n"))

    def test_threads_hand_over_the_first_callbacks_and_errors_at_once(self):
        self.assertEqual(in_fresh_process("""
            import concurrent.futures, sys, threading
            sys.skip_registering = True
            import errors
            all_ready = threading.Barrier(8)

            def work(_):
                all_ready.wait()
                return {errors.step("thread", lambda: {}["k"]) for _ in range(50)}

            with concurrent.futures.ThreadPoolExecutor(8) as pool:
                print(*set().union(*pool.map(work, range(8))))
            """), (0, "NotFoundError: KeyError: 'k'\n"))


if __name__ == "__main__":
    outcome.main()
