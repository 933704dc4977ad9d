"""Each header stands alone and survives hostile macros, and each file keeps to its layer."""

import re
import unittest

import toolchain

INCLUDE = toolchain.ROOT / "include" / "upshot"
LAYERS = [
    ["code.h", "format.h", "location.h", "stack_trace.h", "error_spec.h", "version.h"],
    ["status.h", "one_of.h", "result.h", "request.h", "log.h"],
    ["adapter.h", "try.h", "ensure.h", "match.h", "collect.h", "upshot.h"],
    ["exception.h"],
    ["interop/portable.h"],
    [f"interop/{name}.h" for name in "abseil system boost expected fmt c cuda pybind11 grpc http".split()],
    ["testing/catch2.h", "testing/gtest.h", "testing/audit.h"],
]
LAYER_OF = {name: number for number, layer in enumerate(LAYERS) for name in layer}
CORE = LAYERS[0] + LAYERS[1] + LAYERS[2]
# The others need a package, and are compiled alone by their own tests.
SELF_SUFFICIENT = CORE + ["exception.h", "interop/portable.h", "interop/system.h", "interop/c.h"]
BARE = ["-fno-exceptions", "-fno-rtti"]
FUSSY = {
    "gcc": "-Weffc++ -Wsign-conversion -Wcast-qual -Wuseless-cast -Wnull-dereference -Wduplicated-cond "
    "-Wduplicated-branches -Wlogical-op -Wdouble-promotion -Wundef -Wzero-as-null-pointer-constant -Wextra-semi "
    "-Wswitch-default -Wswitch-enum -Wnon-virtual-dtor -Wredundant-decls -Wformat=2 -Wold-style-cast "
    "-Wfloat-equal -Wctad-maybe-unsupported",
    "clang": "-Weverything -Wno-c++98-compat-pedantic -Wno-c++20-compat -Wno-padded -Wno-unsafe-buffer-usage "
    "-Wno-unused-macros -Wno-missing-prototypes",
}
# Clang must warn on each marked line, and on no other.
BORROWING = """
#include <upshot/upshot.h>
template <class T> T get();
using Text = upshot::Result<std::string>;
const std::string& a() { auto r = get<Text>(); return *r; }  // expected-warning {{stack}}
const void* b() { const auto r = get<Text>(); return r.operator->(); }  // expected-warning {{stack}}
const upshot::Status& c() { auto r = get<Text>(); return r.status(); }  // expected-warning {{stack}}
const upshot::Status& d() { auto r = get<Text>(); return r.error(); }  // expected-warning {{stack}}
const std::string& e() { auto s = get<upshot::Status>(); return s.message(); }  // expected-warning {{stack}}
int& f() { auto r = get<upshot::Result<int&>>(); return *r; }
std::string_view g() { auto r = get<upshot::Result<std::string_view>>(); return *r; }
const char* h() { auto r = get<upshot::Result<std::string_view>>(); return r->data(); }
const char* i() { auto r = get<upshot::Result<const char*>>(); return r.value(); }
"""
# The header units differ in how many macros come before the function that they share.
SHARED_FUNCTION = """
#include <upshot/upshot.h>
#ifdef BEFORE
inline upshot::Status before(int n) { UPSHOT_ENSURE(n > 0); return upshot::Ok(); }
#endif
inline upshot::Result<int> shared(upshot::Result<int> n) {
  UPSHOT_RETURN_IF_ERROR(n);
  UPSHOT_ENSURE(*n > 0);
  UPSHOT_ENSURE_LT(*n, 9);
  return UPSHOT_TRY(n);
}
"""

LIBRARY_LAYERS = ["port", "text", "trace", "record", "status", "wire", "interop", "remote", "audit"]
# Every header and source of the library, by its path from the root.
SOURCES = {
    str(path.relative_to(toolchain.ROOT)): path.read_text()
    for folder in (INCLUDE, toolchain.ROOT / "lib")
    for path in folder.rglob("*")
    if path.suffix in (".h", ".cc")
}


def includes_under(*prefixes):
    """(file, what it includes) for each #include in the files whose path starts so."""
    return [
        (name, target)
        for name, text in SOURCES.items()
        if name.startswith(prefixes)
        for target in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', text, re.MULTILINE)
    ]


def includes(name, seen=None):
    """What a header includes, itself or through internal/."""
    seen = set() if seen is None else seen
    for target in re.findall(r'^#include [<"](.+?)[>"]', (INCLUDE / name).read_text(), re.MULTILINE):
        if target not in seen:
            seen.add(target)
            if "/internal/" in target:
                includes(target.removeprefix("upshot/"), seen)
    return seen


class Headers(toolchain.Case):
    def test_every_public_header_has_a_layer(self):
        paths = [path.relative_to(INCLUDE) for path in INCLUDE.rglob("*.h")]
        self.assertEqual({str(path) for path in paths if "internal" not in path.parts}, set(LAYER_OF))

    def test_a_header_includes_only_its_own_layer_and_those_above(self):
        for name, layer in LAYER_OF.items():
            for target in includes(name):
                if target.startswith("upshot/") and "/internal/" not in target:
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

    def test_the_audit_says_that_it_needs_its_flag(self):
        done = toolchain.check_syntax(toolchain.CXX, "#include <upshot/testing/audit.h>\n")
        self.assertIn("needs -DUPSHOT_AUDIT", "\n".join(done.stderr.splitlines()[:3]))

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

    def clang(self):
        found = [each for each in toolchain.COMPILERS if toolchain.is_clang(tuple(each))]
        return found[0] if found else self.skipTest("neither compiler is clang")

    def test_clang_warns_of_a_reference_that_outlives_its_owner(self):
        self.succeeds(toolchain.check_syntax(self.clang(), BORROWING, "-Wall", "-Xclang", "-verify"))

    def test_an_inline_function_is_the_same_in_two_header_units(self):
        def precompile(name):
            header = self.scratch / f"{name}.h"
            header.write_text(f"#define {name}\n{SHARED_FUNCTION}")
            return toolchain.compile_with(self.clang(), "-fmodule-header", header, "-o", f"{header}.pcm")

        names = ["BEFORE", "ALONE"]
        for _, done in toolchain.in_parallel(precompile, names):
            self.succeeds(done)
        source = "".join(f'import "{self.scratch}/{name}.h";\n' for name in names) + "auto x = shared(1);\n"
        units = [f"-fmodule-file={self.scratch}/{name}.h.pcm" for name in names]
        self.succeeds(toolchain.check_syntax(self.clang(), source, *units))


class Layers(unittest.TestCase):
    def test_every_folder_of_the_library_has_a_layer(self):
        self.assertEqual({name.split("/")[1] for name, _ in includes_under("lib/")}, set(LIBRARY_LAYERS))

    def test_the_library_includes_in_one_direction(self):
        for number, layer in enumerate(LIBRARY_LAYERS):
            for name, target in includes_under(f"lib/{layer}/"):
                self.assertNotIn(target.split("/")[0], [*LIBRARY_LAYERS[number + 1:], ".."], name)

    def test_only_the_port_includes_headers_of_a_system_or_a_compiler(self):
        # A standard C++ header has a bare name.
        portable = rf"^([a-z_]+|(upshot|absl|{'|'.join(LIBRARY_LAYERS)})/.+)$"
        for name, target in includes_under("lib/"):
            if not name.startswith(("lib/port/", "lib/trace/")):
                self.assertRegex(target, portable, name)

    def test_only_the_record_names_its_layout(self):
        naming = [
            name
            for name, text in SOURCES.items()
            if re.search(r"\b(Node|Head|Role|node_of)\b", toolchain.code_in(text))
        ]
        self.assertEqual(
            [name for name in naming if not name.startswith("lib/record/")],
            ["include/upshot/internal/record.h"],
        )

    def test_only_the_record_reaches_its_private_headers(self):
        private = {"record/node.h", "record/walk.h"}
        inside = [(name.removeprefix("lib/"), target) for name, target in includes_under("lib/record/")]
        while leading_there := {name for name, target in inside if target in private} - private:
            private |= leading_there
        for name, target in includes_under("lib/", "include/"):
            if not name.startswith("lib/record/"):
                self.assertNotIn(target, private, name)

    def test_the_core_includes_nothing_of_interop(self):
        edges = ("include/upshot/interop/", "include/upshot/testing/")
        edges += ("lib/wire/", "lib/interop/", "lib/remote/", "lib/audit/")
        for name, target in includes_under("lib/", "include/"):
            if not name.startswith(edges):
                self.assertNotIn("interop/", target, name)


if __name__ == "__main__":
    unittest.main()
