"""Each file keeps to its folder and its layer, as docs/architecture.md describes them."""

import re
import unittest

import outcome
import toolchain

INCLUDE = toolchain.ROOT / "include" / "upshot"
LAYERS = [
    ["code.h", "format.h", "location.h", "stack_trace.h", "error_spec.h", "version.h"],
    ["status.h", "one_of.h", "result.h", "request.h", "log.h"],
    ["adapter.h", "try.h", "ensure.h", "match.h", "collect.h", "upshot.h"],
    ["exception.h", "tool.h"],
    ["interop/portable.h"],
    [f"interop/{name}.h" for name in "abseil system boost expected fmt c cuda pybind11 grpc http".split()],
    ["testing/catch2.h", "testing/gtest.h", "testing/audit.h", "testing/audit_io.h"],
]
LAYER_OF = {name: number for number, layer in enumerate(LAYERS) for name in layer}
CORE = LAYERS[0] + LAYERS[1] + LAYERS[2]
# The folders of internal/, and those of lib/. Each may include only the ones before it.
INTERNAL_LAYERS = ["format", "typed", "result", "flow"]
LIBRARY_LAYERS = ["port", "text", "trace", "record", "status", "wire", "interop", "remote", "audit"]
# Every header and source of the library, by its path from the root.
SOURCES = {
    str(path.relative_to(toolchain.ROOT)): path.read_text()
    for folder in (INCLUDE, toolchain.ROOT / "lib")
    for path in folder.rglob("*")
    if path.suffix in (".h", ".cc") and path.parent.name != "units"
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


class Headers(unittest.TestCase):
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

    def test_the_folders_of_internal_include_in_one_direction(self):
        folders = {path.name for path in (INCLUDE / "internal").iterdir() if path.is_dir()}
        self.assertEqual(folders, set(INTERNAL_LAYERS))
        for number, layer in enumerate(INTERNAL_LAYERS):
            later = tuple(f"upshot/internal/{each}/" for each in INTERNAL_LAYERS[number + 1:])
            for path in (INCLUDE / "internal" / layer).iterdir():
                reached = includes(path.relative_to(INCLUDE))
                self.assertEqual([target for target in reached if target.startswith(later)], [], path)

    def test_the_main_headers_read_as_their_manual(self):
        for name in ["status.h", "result.h", "match.h", "collect.h"]:
            lines = (INCLUDE / name).read_text().splitlines()
            self.assertLessEqual(5 * sum("internal" in line.lower() for line in lines), len(lines), name)


class Library(unittest.TestCase):
    def test_every_source_is_in_one_unit(self):
        library = toolchain.ROOT / "lib"
        units = [(library / name).read_text() for name in (library / "sources.txt").read_text().split()]
        included = [f"lib/{name}" for name in re.findall(r'#include "(.+)"', "".join(units))]
        self.assertCountEqual(included, [name for name in SOURCES if name.endswith(".cc")])

    def test_every_folder_of_the_library_has_a_layer(self):
        self.assertEqual({name.split("/")[1] for name, _ in includes_under("lib/")}, set(LIBRARY_LAYERS))

    def test_the_library_includes_in_one_direction(self):
        for number, layer in enumerate(LIBRARY_LAYERS):
            for name, target in includes_under(f"lib/{layer}/"):
                self.assertNotIn(target.split("/")[0], [*LIBRARY_LAYERS[number + 1:], ".."], name)

    def test_only_port_and_trace_include_headers_of_a_system_or_a_compiler(self):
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
            sorted(name for name in naming if not name.startswith("lib/record/")),
            ["include/upshot/internal/makers.h", "include/upshot/internal/record.h"],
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

    def test_remote_needs_only_the_wire(self):
        for name, target in includes_under("lib/remote/"):
            self.assertNotRegex(target, "^(trace|record|status|interop)/", name)

    def test_the_library_holds_no_tools(self):
        files = [path for path in (toolchain.ROOT / "lib").glob("*/*") if path.suffix not in (".h", ".cc")]
        self.assertEqual(files, [])


class Tests(unittest.TestCase):
    FOLDER = toolchain.ROOT / "test"

    def test_the_folders_mirror_the_library(self):
        self.assertEqual([path.name for path in self.FOLDER.iterdir() if path.is_file()], ["meson.build"])
        # What port/ does is tested on each platform, by ports/.
        for name in LIBRARY_LAYERS[1:] + ["ports", "result", "flow"]:
            self.assertTrue(list((self.FOLDER / name).glob("*_test.*")), name)

    def test_every_public_macro_is_used_by_a_test(self):
        headers = "".join(text for name, text in SOURCES.items() if name.startswith("include/"))
        macros = set(re.findall(r"#define (UPSHOT_(?!INTERNAL_)\w+)", headers))
        tests = [toolchain.code_in(path.read_text()) for path in self.FOLDER.rglob("*_test.cc")]
        tests += [(self.FOLDER / "compilers" / "package_test.py").read_text()]  # It has those of the version.
        self.assertEqual(macros - set(re.findall(r"\w+", " ".join(tests))), set())


if __name__ == "__main__":
    outcome.main()
