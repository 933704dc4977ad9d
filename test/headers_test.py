"""Each header stands alone, keeps to its layer, and survives hostile macros."""

import re
import unittest

import toolchain

INCLUDE = toolchain.ROOT / "include" / "upshot"
LAYERS = [
    ["code.h", "format.h", "location.h", "stack_trace.h", "error_spec.h"],
    ["status.h", "one_of.h", "result.h", "request.h"],
    ["adapter.h", "try.h", "ensure.h", "match.h", "collect.h", "upshot.h"],
    ["exception.h"],
    ["interop/portable.h"],
    [f"interop/{name}.h" for name in "abseil system expected fmt c cuda pybind11 grpc http".split()],
    ["testing/catch2.h", "testing/gtest.h"],
]
LAYER_OF = {name: number for number, layer in enumerate(LAYERS) for name in layer}
CORE = LAYERS[0] + LAYERS[1] + LAYERS[2]
# The others need a package, and are compiled alone by their own tests.
SELF_SUFFICIENT = CORE + ["exception.h", "interop/portable.h", "interop/system.h", "interop/c.h"]
BARE = ["-fno-exceptions", "-fno-rtti"]


def includes(name, seen=None):
    """What a header includes, itself or through internal/."""
    seen = set() if seen is None else seen
    for target in re.findall(r'^#include [<"](.+?)[>"]', (INCLUDE / name).read_text(), re.MULTILINE):
        if target not in seen:
            seen.add(target)
            if target.startswith("upshot/internal/"):
                includes(target.removeprefix("upshot/"), seen)
    return seen


class Headers(toolchain.Case):
    def test_every_public_header_has_a_layer(self):
        found = {
            str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.h") if path.parent.name != "internal"
        }
        self.assertEqual(found, set(LAYER_OF))

    def test_a_header_includes_only_its_own_layer_and_those_above(self):
        for name, layer in LAYER_OF.items():
            for target in includes(name):
                if target.startswith("upshot/") and not target.startswith("upshot/internal/"):
                    self.assertLessEqual(LAYER_OF[target.removeprefix("upshot/")], layer, f"{name}: {target}")

    def test_the_core_includes_nothing_heavy(self):
        for name in CORE + ["exception.h"]:
            for target in includes(name):
                self.assertNotRegex(target, r"^(absl/.*|functional|i?ostream|memory|ranges)$", name)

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

    def test_the_core_works_without_exceptions_or_rtti_among_hostile_macros(self):
        def build_and_run(job):
            number, (compiler, order) = job
            program = self.scratch / f"hostile{number}"
            flags = [
                *toolchain.STRICT,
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
    unittest.main()
