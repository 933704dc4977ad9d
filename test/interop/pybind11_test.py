"""Drives pybind11_module.cc. Usage: pybind11_test.py MODULE_FILE"""

import concurrent.futures
import importlib.util
import multiprocessing
import os
import pickle
import shutil
import sys
import tempfile
import unittest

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
        with tempfile.TemporaryDirectory() as directory:
            spec = importlib.util.spec_from_file_location("other.errors", shutil.copy(MODULE_FILE, directory))
            other = importlib.util.module_from_spec(spec)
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


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
