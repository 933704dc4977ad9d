"""A host and a plugin that were built differently share errors, and a detached one outlives dlclose."""

import unittest

import outcome
import toolchain

BARE = ["-fno-exceptions", "-fno-rtti", "-DNDEBUG", "-O2"]
FULL = ["-O0"]


class Mixed(toolchain.Case):
    def check(self, host_compiler, host_flags, plugin_compiler, plugin_flags):
        host, plugin = self.scratch / "host", self.scratch / "plugin.so"
        source = toolchain.PROGRAMS / "mixed_plugin.cc"
        jobs = [
            [host_compiler, *host_flags, toolchain.PROGRAMS / "mixed_host.cc", "-o", host, "-ldl"],
            [plugin_compiler, *plugin_flags, source, "-o", plugin, "-shared", "-fPIC"],
        ]
        flags = ["-fvisibility=hidden", *toolchain.STRICT, *toolchain.LINK]
        for _, done in toolchain.in_parallel(lambda job: toolchain.compile_with(*job, *flags), jobs):
            self.succeeds(done)
        lines = self.succeeds(toolchain.run(host, plugin)).splitlines()
        self.assertEqual(
            lines[0],
            "AbortedError: c 1: unnamed plugin (expected 1 + 1 == 3, but got 2 and 3); "
            "caused by NotFoundError: no file",
        )
        self.assertEqual(lines[1], f"7 {source}")
        self.assertTrue(any(line.startswith(f"  at   {source}:") for line in lines), lines)

    def test_one_compiler(self):
        self.check(toolchain.CXX, FULL, toolchain.CXX, BARE)

    @unittest.skipUnless(toolchain.OTHER_CXX, "UPSHOT_OTHER_CXX is not set")
    def test_the_plugin_from_the_other_compiler(self):
        self.check(toolchain.CXX, FULL, toolchain.OTHER_CXX, BARE)

    @unittest.skipUnless(toolchain.OTHER_CXX, "UPSHOT_OTHER_CXX is not set")
    def test_the_host_from_the_other_compiler(self):
        self.check(toolchain.OTHER_CXX, BARE, toolchain.CXX, FULL)

    def test_an_enum_that_one_file_only_declares_prints_its_name_or_its_number(self):
        source = toolchain.PROGRAMS / "enum_names.cc"
        declared, program = self.scratch / "a.o", self.scratch / "a"
        for compiler in toolchain.COMPILERS:
            self.succeeds(toolchain.compile_with(compiler, "-O2", "-c", source, "-o", declared))
            flags = ["-O2", "-DDEFINED", declared, source, "-o", program, *toolchain.LINK]
            self.succeeds(toolchain.compile_with(compiler, *flags))
            self.assertRegex(self.succeeds(toolchain.run(program)), r"\A((63|Last)\n){2}\Z")


if __name__ == "__main__":
    outcome.main()
