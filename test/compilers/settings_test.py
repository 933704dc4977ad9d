"""Under a setting of libstdc++ that is not the library's, a call either works or fails to link."""

import re

import outcome
import toolchain

WITH_NEITHER = """\
Error: loading a: x is [1, 3]; b
3
Error:
OutOfRangeError: std::out_of_range: far
ExecutionTimeoutError
InvalidArgumentError
"""
WITH_STRINGS = """\
loading a: x is [1, 3]
InvalidArgumentError: loading a: x is [1, 3]
Invalid
[1, 2] int
7 seven
NotFoundError
"""
# Functions by name, with an entry for each overload.
PASS_BOTH = """frames from_bytes from_portable from_portable import_at log_fields to_bytes to_portable
    to_portable""".split()
PASS_VECTORS = ["errors", "return_trace"]
PASS_STRINGS = """demangle describe kept_message message_of print read_problem report summary to_string
    to_string write_problem""".split()


class Settings(toolchain.Case):
    def compile(self, *settings):
        def build(job):
            compiler, output = job
            flags = [*toolchain.STRICT, "-ffunction-sections", "-fdata-sections", "-c", "-o", output]
            return toolchain.compile_with(compiler, toolchain.PROGRAMS / "settings.cc", *settings, *flags)

        jobs = [(compiler, self.scratch / f"{n}.o") for n, compiler in enumerate(toolchain.COMPILERS)]
        for _, done in toolchain.in_parallel(build, jobs):
            self.succeeds(done)
        return jobs

    def link(self, job, main, *flags):
        compiler, code = job
        flags = [f"-Wl,--defsym=main={main}", *flags, "-o", self.scratch / main, *toolchain.LINK]
        return toolchain.run(*compiler, code, *flags)

    def output(self, job, main):
        self.succeeds(self.link(job, main, "-Wl,--gc-sections"))
        return self.succeeds(toolchain.run(self.scratch / main))

    def refused(self, job):
        """The functions that the whole file cannot link to."""
        symbols = set(re.findall(r"undefined reference to `(.*)'", self.link(job, "with_vectors").stderr))
        return sorted(re.search(r"(\w+)(\[abi:\w+\])*\(", symbol)[1] for symbol in symbols)

    def test_debug_mode_refuses_vectors_and_works_with_all_else(self):
        for job in self.compile("-D_GLIBCXX_DEBUG"):
            self.assertEqual(self.refused(job), sorted(PASS_BOTH + PASS_VECTORS))
            self.assertEqual(self.output(job, "with_neither"), WITH_NEITHER)
            self.assertEqual(self.output(job, "with_strings"), WITH_STRINGS)

    def test_the_old_string_abi_refuses_strings_and_works_with_all_else(self):
        for job in self.compile("-D_GLIBCXX_USE_CXX11_ABI=0"):
            self.assertEqual(self.refused(job), sorted(PASS_BOTH + PASS_STRINGS))
            self.assertEqual(self.output(job, "with_neither"), WITH_NEITHER)

    def test_no_other_exported_function_passes_a_string_or_a_vector(self):
        headers = (toolchain.ROOT / "include").rglob("*.h")
        code = re.sub(r"#define(.*\\\n)*.*", "", "".join(toolchain.code_in(h.read_text()) for h in headers))
        passing = [
            re.search(r"(\w+)\(", declaration)[1]
            for declaration in re.findall(r"UPSHOT_INTERNAL_\w*API\b([^;{]*);", code)
            if re.search(r"\b(std::string|std::vector|Portable\w+|Frame|Request|JsonLibrary)\b", declaration)
        ]
        self.assertEqual(sorted(passing), sorted([*PASS_BOTH, *PASS_VECTORS, *PASS_STRINGS]))


if __name__ == "__main__":
    outcome.main()
