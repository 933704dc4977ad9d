"""Across modules, a typed error is found as its own type and never as another."""

import itertools
from collections import namedtuple

import outcome
import toolchain

Plugin = namedtuple("Plugin", "compiler edition rtti flags")
BUILDS = [
    (1, True, "-fvisibility=default -fsigned-char"),
    (2, True, "-fvisibility=default -funsigned-char"),
    (1, False, "-fvisibility=hidden -funsigned-char"),
    (2, False, "-fvisibility=hidden -fsigned-char"),
]

# Each line is "what was made|the type that it was found as|the message of what was found".
EVERYWHERE = {
    "Shared|Shared|text \xe9",
    "BadByte|BadByte|\xe9",
    "portable BadByte|BadByte|\xe9",
    "Tag<1>|Tag<1>|1",
    "Tag<1U>|Tag<1U>|1",
    "Tag<1L>|Tag<1L>|1",
    "AfterEnum|AfterEnum|1",
    "Reordered|Reordered|3 of 64",
}
LOCAL = {
    "local to load_rows|local to load_rows|1",
    "local to save_rows|local to save_rows|1",
    "local after an enum|local after an enum|1",
    "local after an array|local after an array|1",
}
IN_ONE_MODULE = {
    "Private|Private|1",
    "Rejected<Private>|Rejected<Private>|1",
    *LOCAL,
}
IN_ONE_EDITION = {"Versioned|Versioned|1", "Retyped|Retyped|1 2", "RetypedInside|RetypedInside|1"}
# By the editions of the maker and the reader. The first has no value for the field that the second added.
BY_EDITIONS = {
    (1, 1): IN_ONE_EDITION | {"Grown|Grown|line 7", "ParseError|ParseError|bad token x"},
    (2, 2): IN_ONE_EDITION | {"Grown|Grown|a.txt line 8", "ParseError|ParseError|at 3:4"},
    (2, 1): {"Grown|Grown|line 8"},
    (1, 2): set(),
}


def expected(maker, reader):
    lines = EVERYWHERE | BY_EDITIONS[maker.edition, reader.edition]
    return lines | IN_ONE_MODULE if maker == reader else lines


def undecidable(maker, reader):
    """Where one side has no RTTI, only the compilers' spellings are left to tell equal layouts apart."""
    if maker == reader or (maker.rtti and reader.rtti):
        return set()
    by_clang = [toolchain.is_clang(plugin.compiler) for plugin in (maker, reader)]
    if not any(by_clang):
        return set()
    if not all(by_clang):  # They spell these differently, so the same type may go unrecognised.
        missed = {"Tag<1U>|Tag<1U>|1", "Tag<1L>|Tag<1L>|1", "Versioned|Versioned|1"}
        return missed & expected(maker, reader)
    # Clang leaves out an inline namespace, and the function that a template's argument is local to.
    mistaken = {"Versioned|Versioned|1"}
    if not maker.rtti and not reader.rtti:
        mistaken |= LOCAL
        mistaken |= {"local to load_rows|local to save_rows|1", "local to save_rows|local to load_rows|1"}
    return mistaken - expected(maker, reader)


class Identity(toolchain.Case):
    def test_each_plugin_finds_the_right_types_in_the_errors_of_each(self):
        host = self.scratch / "host"
        source = toolchain.PROGRAMS / "identity_host.cc"
        self.succeeds(toolchain.compile_with(toolchain.CXX, source, "-o", host, "-ldl"))
        plugins = [Plugin(tuple(compiler), *each) for compiler in toolchain.COMPILERS for each in BUILDS]
        paths = [self.scratch / f"plugin{number}.so" for number in range(len(plugins))]

        def build(job):
            plugin, path = job
            flags = [*plugin.flags.split(), *toolchain.STRICT, "-shared", "-fPIC", "-o", path]
            flags += [] if plugin.rtti else ["-fno-rtti"]
            flags += [] if plugin.edition == 1 else ["-DSECOND_EDITION"]
            source = toolchain.PROGRAMS / "identity_plugin.cc"
            return toolchain.compile_with(plugin.compiler, source, *flags, *toolchain.LINK)

        for _, done in toolchain.in_parallel(build, zip(plugins, paths)):
            self.succeeds(done)
        sections = self.succeeds(toolchain.run(host, *paths, encoding="latin-1")).split("#\n")[1:]
        self.assertEqual(len(sections), len(plugins) ** 2)
        for (maker, reader), section in zip(itertools.product(plugins, plugins), sections):
            with self.subTest(maker=maker, reader=reader):
                either = undecidable(maker, reader)
                self.assertEqual(set(section.splitlines()) - either, expected(maker, reader) - either)


if __name__ == "__main__":
    outcome.main()
