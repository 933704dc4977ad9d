"""Checks device code without a GPU, by reading its PTX. The argument is nvcc.

nvcc deletes a path that calls a host function, so that it compiles proves nothing. A kernel with constant
input must instead come out as the store of the right number, or as a trap.
"""
import pathlib
import re
import subprocess
import sys
import tempfile
import unittest

import outcome

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NVCC = sys.argv.pop(1)
REFUSAL = "upshot_Status_is_for_host_code_only"


def nvcc(*arguments):
    flags = ["-std=c++20", "--expt-relaxed-constexpr", "-Werror=all-warnings", "-I", ROOT / "include"]
    return subprocess.run([NVCC, *flags, *arguments], capture_output=True, text=True)


def ptx_of(name, *flags):
    done = nvcc("-ptx", *flags, HERE / name, "-o", "-")
    if done.returncode != 0:
        raise AssertionError(done.stderr)
    return done.stdout


def kernels_in(ptx):
    return dict(re.findall(r"\.entry (\w+)\(.*?^\{(.*?)^\}$", ptx, re.MULTILINE | re.DOTALL))


def effects(body):
    """The branches, calls, traps and stores of a kernel. A store of a constant is given as that number."""
    constants = dict(re.findall(r"mov\.\w+\s+(%r\d+), (-?\d+);", body))
    found = re.findall(r"\b(bra|call|trap)\b|\bst\.global\.\w+\s+\[.*\], (\S+);", body)
    return [word or constants.get(stored, stored) for word, stored in found]


class ClosedResults(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.source = (HERE / "cuda_device_test.cu").read_text()
        cls.ptx = ptx_of("cuda_device_test.cu")
        cls.kernels = kernels_in(cls.ptx)

    def test_every_expectation_holds(self):
        self.assertEqual(effects(self.kernels["expectations_folded"]), ["-1"], "a number is the failing line")

    def test_only_a_wrong_access_traps(self):
        accesses = re.findall(r"^  X\((\w+),", self.source, re.MULTILINE)
        self.assertTrue(accesses)
        for name in accesses:
            with self.subTest(name):
                self.assertEqual(effects(self.kernels["right_" + name]), ["42"])
                self.assertEqual(effects(self.kernels["wrong_" + name]), ["trap"])
                self.assertIn("trap", effects(self.kernels["access_" + name]))
                self.assertIn("st.global", self.kernels["access_" + name])

    def test_no_function_is_missing(self):
        self.assertNotIn(".extern", self.ptx)

    def test_a_debug_build_is_not_refused_for_a_path_that_is_never_taken(self):
        self.assertNotRegex(ptx_of("cuda_device_test.cu", "-G"), r"\.extern .*upshot_")

    def test_the_manual_shows_code_that_is_compiled(self):
        manual = (ROOT / "docs/boundaries.md").read_text()
        [example] = re.findall(r"^```cuda\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
        self.assertIn(example, self.source)


class Misuse(unittest.TestCase):
    def test_each_use_fails_the_build(self):
        ptx = ptx_of("cuda_misuse.cu")
        kernels = kernels_in(ptx)
        names = re.findall(r"^KERNEL\((\w+),", (HERE / "cuda_misuse.cu").read_text(), re.MULTILINE)
        self.assertTrue(names)
        for name in names:
            with self.subTest(name):
                self.assertIn(REFUSAL, kernels[name])
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "misuse.ptx")
            path.write_text(ptx)
            done = nvcc("-cubin", path, "-o", path.with_suffix(".cubin"))
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, "Unresolved .*_is_for_host_code_only")

    def test_a_host_functor_fails_the_build(self):
        def build(where, call):
            with tempfile.TemporaryDirectory() as folder:
                source = pathlib.Path(folder, "call.cu")
                included = HERE / "cuda_host_functors.cu"
                source.write_text(f'#define WHERE {where}\n#define CALL {call}\n#include "{included}"\n')
                return nvcc("-cubin", source, "-o", source.with_suffix(".cubin"))

        calls = [
            "upshot::match(closed, OnValue{}, [](Busy) { return 1; })",
            "upshot::match(closed, [](int) { return 0; }, OnBusy{})",
            "upshot::match(closed, OnEither{}, OnEither{})",
            "upshot::recover(closed, upshot::on<upshot::Code::Unavailable>(OnNothing{}))",
            "*closed.and_then(OnAnything{})",
        ]
        done = build("__device__", " + ".join(calls))
        self.assertEqual(done.returncode, 0, done.stderr)
        for call in calls:
            with self.subTest(call):
                self.assertRegex(build("", call).stderr, "undefined in device code|must_be_device")


if __name__ == "__main__":
    outcome.main()
