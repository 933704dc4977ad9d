"""The C library's file calls are steps, however the program is built."""

import outcome
import toolchain

SOURCE = toolchain.ROOT / "test" / "audit" / "file_calls.cc"
SANITIZED = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
FORTIFIED = ["-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64", "-fvisibility=hidden"]


class FileCalls(toolchain.Case):
    def build(self, *builds):
        """Returns a program for each compiler and each list of flags."""
        jobs = [
            [compiler, "-g", "-DUPSHOT_AUDIT", *toolchain.STRICT, *flags, SOURCE, *toolchain.LINK, "-o",
             self.scratch / f"program{number}{index}"]
            for number, compiler in enumerate(toolchain.COMPILERS)
            for index, flags in enumerate(builds)
        ]
        for _, done in toolchain.in_parallel(lambda job: toolchain.compile_with(*job), jobs):
            self.succeeds(done)
        return [job[-1] for job in jobs]

    def test_plain_fortified_and_with_64_bit_offsets(self):
        for program in self.build(["-O0"], FORTIFIED):
            self.succeeds(toolchain.run(program, cwd=self.scratch))

    def test_the_sanitizers_still_see_leaks_and_the_buffer_of_a_read(self):
        for program in self.build(SANITIZED):
            self.succeeds(toolchain.run(program, cwd=self.scratch))
            self.succeeds(toolchain.run(program, "leak", cwd=self.scratch))
            self.assertIn("heap-buffer-overflow", toolchain.run(program, "overflow").stderr)

    def test_a_static_program_is_refused(self):
        source = "#include <upshot/testing/audit_io.h>\nint main() {}"
        program = self.scratch / "static"
        # The refusal comes before any call into Upshot, so the program can do without it.
        flags = ["-DUPSHOT_AUDIT", "-static", "-Wl,--unresolved-symbols=ignore-all", "-x", "c++", "-"]
        self.succeeds(toolchain.compile_with(toolchain.CXX, *flags, "-o", program, input=source))
        done = toolchain.run(program)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot be linked with -static", done.stderr)

    def test_the_library_replaces_no_function_of_the_c_library(self):
        defined = self.succeeds(toolchain.run("nm", "--dynamic", "--defined-only", toolchain.LIBRARY))
        self.assertEqual([line for line in defined.splitlines() if "upshot" not in line], [])


if __name__ == "__main__":
    outcome.main()
