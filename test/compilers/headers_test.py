"""Each header stands alone, survives hostile macros, and is silent under strict flags."""

import outcome
import toolchain

# The other headers need a package, and are compiled alone by their own tests.
SELF_SUFFICIENT = [path.name for path in (toolchain.ROOT / "include" / "upshot").glob("*.h")]
SELF_SUFFICIENT += ["interop/portable.h", "interop/system.h", "interop/c.h"]
BARE = ["-fno-exceptions", "-fno-rtti"]
FUSSY = {
    "gcc": "-Weffc++ -Wsign-conversion -Wcast-qual -Wuseless-cast -Wnull-dereference -Wduplicated-cond "
    "-Wduplicated-branches -Wlogical-op -Wdouble-promotion -Wundef -Wzero-as-null-pointer-constant "
    "-Wextra-semi -Wswitch-default -Wswitch-enum -Wnon-virtual-dtor -Wredundant-decls -Wformat=2 "
    "-Wold-style-cast -Wfloat-equal -Wctad-maybe-unsupported",
    "clang": "-Weverything -Wno-c++98-compat-pedantic -Wno-c++20-compat -Wno-padded -Wno-unsafe-buffer-usage "
    "-Wno-unused-macros -Wno-missing-prototypes",
}


class Headers(toolchain.Case):
    def test_each_header_compiles_alone(self):
        def alone(job):
            compiler, name = job
            flags = toolchain.STRICT + ([] if name == "exception.h" else BARE)
            return toolchain.check_syntax(compiler, f"#include <upshot/{name}>\n", *flags)

        jobs = [(compiler, name) for compiler in toolchain.COMPILERS for name in SELF_SUFFICIENT]
        for _, done in toolchain.in_parallel(alone, jobs):
            self.succeeds(done)

    def test_an_older_standard_is_told_so(self):
        done = toolchain.check_syntax(toolchain.CXX, "#include <upshot/upshot.h>\n", "-std=c++17")
        self.assertIn("Upshot needs C++20", "\n".join(done.stderr.splitlines()[:12]))

    def test_the_audit_says_that_it_needs_its_flag(self):
        done = toolchain.check_syntax(toolchain.CXX, "#include <upshot/testing/audit.h>\n")
        self.assertIn("needs -DUPSHOT_AUDIT", "\n".join(done.stderr.splitlines()[:3]))

    def test_the_file_calls_say_that_they_need_linux(self):
        source = "#include <cstdio>\n#undef __GLIBC__\n#include <upshot/testing/audit_io.h>\n"
        done = toolchain.check_syntax(toolchain.CXX, source, "-DUPSHOT_AUDIT")
        self.assertIn("needs Linux with glibc", "\n".join(done.stderr.splitlines()[:3]))

    def test_the_core_works_without_exceptions_or_rtti_among_hostile_macros(self):
        def build_and_run(job):
            number, (compiler, order) = job
            program = self.scratch / f"hostile{number}"
            flags = [
                *toolchain.STRICT,
                *FUSSY["clang" if toolchain.is_clang(tuple(compiler)) else "gcc"].split(),
                *BARE,
                "-O2",
                order,
                "-idirafter",
                "/usr/include",
            ]  # Xlib, for a compiler with a sysroot
            done = toolchain.compile_with(
                compiler, *flags, toolchain.PROGRAMS / "hostile.cc", "-o", program, *toolchain.LINK
            )
            return done if done.returncode else toolchain.run(program)

        jobs = [
            (compiler, order) for compiler in toolchain.COMPILERS for order in ("-DX11_FIRST", "-DX11_LAST")
        ]
        for _, done in toolchain.in_parallel(build_and_run, enumerate(jobs)):
            self.assertEqual(
                self.succeeds(done), "opening: no display 0 (expected number > 0, but got 0 and 0)\n"
            )


if __name__ == "__main__":
    outcome.main()
