"""Runs the examples. check_npy gets files that NumPy itself wrote."""

import io
import os
import pathlib
import re
import sys
import unittest

import outcome
import toolchain

PROGRAMS = {pathlib.Path(path).stem: path for path in sys.argv[1:]}
CHECK_NPY = PROGRAMS["check_npy"]
SHAPE = (1, 3, 224, 224)

try:
    import numpy
except ImportError:
    numpy = None


def saved(array, version=None):
    out = io.BytesIO()
    numpy.lib.format.write_array(out, array, version)
    return out.getvalue()


@unittest.skipUnless(numpy, "NumPy is not installed")
class NumpyFiles(toolchain.Case):
    def verdict(self, data):
        path = self.scratch / "100%s ü.npy"
        path.write_bytes(data)
        done = toolchain.run(CHECK_NPY, path)
        self.assertEqual(done.returncode == 0, done.stdout == "OK\n")
        self.assertGreaterEqual(done.returncode, 0)
        return done.stdout.split(":")[0].strip()

    def test_each_version_and_each_fault(self):
        good = numpy.ones(SHAPE, "float32")
        for version in [(1, 0), (2, 0), (3, 0)]:
            whole = saved(good, version)
            self.assertEqual(self.verdict(whole), "OK")
            for size in [0, 3, 7, 9, 40, 128, len(whole) - 1]:
                self.assertEqual(self.verdict(whole[:size]), "DataLossError", size)
            for shape in [(), (0,), (3, 224, 224), (1, 224, 224, 3), (*SHAPE, 1)]:
                self.assertEqual(
                    self.verdict(saved(numpy.ones(shape, "float32"), version)), "InvalidArgumentError"
                )
            self.assertEqual(self.verdict(saved(numpy.asfortranarray(good), version)), "InvalidArgumentError")
            for dtype in ["float64", "int32", ">f4", "U1", "O", [("descr", "<f4"), ("shape", "<f4")]]:
                self.assertEqual(
                    self.verdict(saved(numpy.zeros(SHAPE, dtype), version)), "InvalidTypeError", dtype
                )

    def test_files_that_are_no_npy(self):
        whole = saved(numpy.ones(SHAPE, "float32"))
        zipped = io.BytesIO()
        numpy.savez(zipped, numpy.ones(3))
        for data in [
            b"x",
            b"1,2,3\r\n",
            zipped.getvalue(),
            whole.replace(b"NUMPY\x01", b"NUMPY\x09"),
            whole.replace(b"'shape'", b"'shope'"),
            whole.replace(b"224)", b"22x)"),
            b"\x93NUMPY\x02\x00\xff\xff\xff\xff",
        ]:
            self.assertEqual(self.verdict(data), "InvalidArgumentError", data[:80])


class Examples(toolchain.Case):
    def test_an_absent_file_and_a_folder(self):
        done = toolchain.run(CHECK_NPY, self.scratch / "absent.npy")
        self.assertEqual((done.returncode, done.stdout.split(":")[0]), (2, "NotFoundError"))
        done = toolchain.run(CHECK_NPY, self.scratch)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"^PreconditionNotMetError: .*: Is a directory\n")

    def test_the_built_in_inputs(self):
        output = self.succeeds(toolchain.run(CHECK_NPY))
        self.assertIn("== a good input\nOK\n", output)
        self.assertIn("but got [1, 224, 224, 3] and [1, 3, 224, 224])", output)
        self.assertIn("DataLossError: reading the data: the file ends after 301056 of 602112 bytes", output)
        self.assertRegex(
            output, r"InvalidTypeError: .*\n  at .*\n  via .*\n  stack\n    #0 (npy::require_input|main)"
        )

    def test_the_runtime_fails_bad_requests_alone_and_stops_on_fatal(self):
        self.assertEqual(
            self.succeeds(toolchain.run(PROGRAMS["runtime_client"])).splitlines(),
            [
                "sum gave 6",
                "request 2 failed: running median: there is no signature 'median'",
                "  so export the model with median",
                "request 3 failed: running dot: there is no input 'bias', only [x, weights]",
                "  so rename bias to one of [x, weights]",
                "request 4 failed: running dot: the input 'weights' is missing",
                "  so add weights",
                "request 5 failed: running sum: got Int32, need Float32",
                "  so convert it to Float32",
                "request 6 failed: running sum: got 8 bytes, need 12",
                "  so send 12 bytes",
                "dot gave 14",
                "the runtime failed: the device is lost",
                "request 9 failed: the runtime has stopped",
            ],
        )

    def test_the_runtime_reports_who_waited_for_the_worker_as_the_manual_shows(self):
        reports = re.sub(r"\S*/", "", toolchain.run(PROGRAMS["runtime_client"]).stderr)
        [shown] = toolchain.code_blocks(toolchain.ROOT / "docs/api.md", "text")
        self.assertIn(shown[:shown.index("    #0")], reports)
        self.assertIn("\ncaused by FatalError: the device is lost\n", reports)
        if os.environ["UPSHOT_HAS_LIBBACKTRACE"] == "true":
            # A frame's name depends on the compiler, and its place does not.
            for place in re.findall(r" at \S+:\d+\n", shown):
                self.assertIn(place, reports)

    @unittest.skipUnless("runtime_c_client" in PROGRAMS, "there is no C compiler")
    def test_the_runtime_gives_c_its_codes_fields_and_reports(self):
        done = toolchain.run(PROGRAMS["runtime_c_client"])
        self.assertEqual(
            self.succeeds(done).splitlines(),
            [
                'the inputs of dot are ["x", "weights"]',
                "running sum: got Int32, need Float32",
                "sum gave 6",
                "the runtime must be restarted",
            ],
        )
        self.assertRegex(done.stderr, r"^FatalError: the device is lost\n  at .*\n  via .*\n  stack\n    #0 ")

    def test_the_audit_finds_each_mistake_in_the_store_as_the_manual_shows(self):
        output = self.succeeds(toolchain.run(PROGRAMS["audit_store"]))
        table = re.sub(r"\S*/(?=audit_store.cc)", "", output)
        source = (toolchain.ROOT / "docs/examples/audit_store.cc").read_text().splitlines()
        for number, function in enumerate(["put", "get", "add_one"], start=1):
            self.assertIn(f"dropped by store::{function}", table)
            if os.environ["UPSHOT_HAS_LIBBACKTRACE"] == "true":
                line = int(re.search(rf"dropped by store::{function} at audit_store.cc:(\d+)", table)[1])
                self.assertIn(f"Mistake {number}", "".join(source[line - 4:line]))
        self.assertRegex(table, r"Crashed .*\n.* in store::backup_name\n")
        if os.environ["UPSHOT_HAS_LIBBACKTRACE"] == "true":
            self.assertIn(table, (toolchain.ROOT / "docs/audit.md").read_text())
            shown = toolchain.code_blocks(toolchain.ROOT / "README.md", "text")
            [excerpt] = [block for block in shown if " steps: " in block]
            self.assertIn(excerpt.removesuffix("...\n"), table)

    @unittest.skipUnless("audit_leveldb" in PROGRAMS, "LevelDB is not installed")
    def test_the_audit_finds_the_writes_that_leveldb_loses_as_the_manual_shows(self):
        done = toolchain.run("env", f"TMPDIR={self.scratch}", PROGRAMS["audit_leveldb"])
        table = re.sub(r"\S*/db/", "db/", self.succeeds(done))
        self.assertEqual(list(self.scratch.iterdir()), [])
        self.assertRegex(table, r"^\d+ steps: .* Returned\n")
        if toolchain.run("sh", "-c", "dpkg-query -W libleveldb-dev").stdout.split()[1:] != ["1.23-4"]:
            self.skipTest("the manual shows what Debian's LevelDB 1.23-4 does")
        shown = toolchain.code_blocks(toolchain.ROOT / "docs/audit.md", "text")
        [excerpt] = [block for block in shown if "leveldb::" in block]
        # Under AddressSanitizer some other steps are Leaked, which changes the rest of the totals.
        self.assertEqual(table.split(",")[0], excerpt.split(",")[0])
        if os.environ["UPSHOT_HAS_LIBBACKTRACE"] == "true":
            self.assertIn(excerpt[excerpt.index("\n"):].removesuffix("...\n"), table)

    @unittest.skipUnless("asio_lookup" in PROGRAMS, "Boost is not installed")
    def test_the_asio_client_meets_each_outcome(self):
        cancelled = "CancelledError: asking for slow: receiving: Operation canceled"
        self.assertEqual(
            self.succeeds(toolchain.run(PROGRAMS["asio_lookup"])).splitlines(),
            [
                "value: teal",
                "the server lacks flavour",
                f"ExecutionTimeoutError: no reply in 200 ms; caused by {cancelled}",
                cancelled,
                "UnavailableError: connecting to 127.0.0.1: Connection refused",
                "requests: 5",
            ],
        )


if __name__ == "__main__":
    outcome.main()
