"""The recipe in docs/from-abseil.md moves a program with no edit by hand, and it behaves as it did."""

import re
import shlex

import outcome
import toolchain

PAGE = (toolchain.ROOT / "docs" / "from-abseil.md").read_text()
SAMPLE = toolchain.ROOT / "test" / "docs" / "migration" / "store.cc"
OUTPUT = """\
14 0 values were read
13 opening : putting 1: check failed (expected !key.empty())
6 a is 100% there
13 check failed (expected first % 2 == second.value() % 2, but got 1 and 0)
0 \n\
15 torn is corrupt
5 no such key
1 4
"""


def first_block(language):
    return re.search(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[1]


class Migration(toolchain.Case):
    def output(self, source, *flags):
        program = self.scratch / "store"
        self.succeeds(toolchain.compile_with(toolchain.CXX, source, "-o", program, *flags))
        return self.succeeds(toolchain.run(program))

    def test_on_abseil(self):
        flags = toolchain.run("pkg-config", "--cflags", "--libs", "absl_statusor", "absl_str_format")
        if flags.returncode:
            self.skipTest("Abseil is not installed")
        self.assertEqual(self.output(SAMPLE, *shlex.split(flags.stdout), *toolchain.LINK), OUTPUT)

    def test_moved(self):
        (self.scratch / "project.h").write_text(first_block("cpp"))
        moved = self.scratch / SAMPLE.name
        moved.write_text(self.succeeds(toolchain.run("sed", "-E", first_block("sed"), SAMPLE)))
        self.assertNotIn("absl", moved.read_text())
        self.assertEqual(self.output(moved, *toolchain.STRICT, *toolchain.LINK), OUTPUT)


if __name__ == "__main__":
    outcome.main()
