"""A plugin that uses Upshot leaves the process on dlclose, though it is what brought Upshot in."""

import outcome
import toolchain

OUTPUT = """\
key
UnavailableError: busy for 5 s, UnavailableError, [2], x, OK
busy for 5 s
check failed (expected value < 2, but got 2 and 2)
key 7
busy for 1 s (expected key == 0, but got 1 and 0)
"""


class Unloading(toolchain.Case):
    def test_a_plugin_with_default_visibility_has_no_unique_symbol_and_unloads(self):
        host = self.scratch / "host"
        # It loads libstdc++ itself, as any C++ program does.
        flags = ["-o", host, "-pthread", "-ldl", "-Wl,--no-as-needed"]
        self.succeeds(toolchain.compile_with(toolchain.CXX, toolchain.PROGRAMS / "unloading_host.cc", *flags))

        def build(job):
            compiler, level, plugin = job
            flags = [level, *toolchain.STRICT, "-shared", "-fPIC", "-o", plugin, *toolchain.LINK]
            return toolchain.compile_with(compiler, toolchain.PROGRAMS / "unloading_plugin.cc", *flags)

        jobs = [
            (compiler, level, self.scratch / f"plugin{number}{level}.so")
            for number, compiler in enumerate(toolchain.COMPILERS)
            for level in ("-O0", "-O2")
        ]
        for (compiler, level, plugin), done in toolchain.in_parallel(build, jobs):
            with self.subTest(compiler=compiler, level=level):
                self.succeeds(done)
                symbols = self.succeeds(toolchain.run("readelf", "-W", "--dyn-syms", "--demangle", plugin))
                self.assertEqual([line for line in symbols.splitlines() if " UNIQUE " in line], [])
                self.assertEqual(self.succeeds(toolchain.run(host, plugin)), 2 * OUTPUT + "unloaded\n")


if __name__ == "__main__":
    outcome.main()
