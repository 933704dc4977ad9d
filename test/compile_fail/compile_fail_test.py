"""Misuse does not compile, and the diagnostic says why.

Each `#ifdef` in compile_fail/ is one mistake. Its comment lists, between bars, what the first 12 lines must
say. HERE stands for the line after the `#ifdef`, which must be named too.
"""

import re
import tempfile
from pathlib import Path

import outcome
import toolchain

FILES = sorted((toolchain.ROOT / "test" / "compile_fail").glob("*.cc"))
# Reading these is over half of the work for each mistake, so they are precompiled. Upshot's own headers are
# not, because a diagnostic in one would then lack the chain of includes that a user sees.
STANDARD_HEADERS = ["atomic", "optional", "string", "vector"]


def mistakes():
    for path in FILES:
        for number, line in enumerate(path.read_text().splitlines(), start=1):
            if line.startswith("#ifdef"):
                found = re.fullmatch(r"#ifdef (\w+) +// (.+)", line)
                assert found, f"{path.name}:{number} does not say what the diagnostic must say"
                wanted = found[2].replace("HERE", f"{path.name}:{number + 1}:").split(" | ")
                yield path, found[1], wanted


def diagnose(compiler, path, *flags):
    return toolchain.compile_with(compiler, *toolchain.STRICT, "-fsyntax-only", *flags, path)


def lines_to_read(compiler, mistake):
    """g++ 15 lists each macro around a bad format before it says what is wrong."""
    if mistake != "BRACES_IN_A_CONTEXT" or "clang" in compiler[0]:
        return 12
    return 26 if int(toolchain.run(*compiler, "-dumpversion").stdout.split(".")[0]) >= 15 else 12


class CompileFail(toolchain.Case):
    def with_standard_headers(self, compiler):
        """The command for that compiler with STANDARD_HEADERS precompiled."""
        header = Path(tempfile.mkdtemp(dir=self.scratch)) / "standard.h"
        header.write_text("".join(f"#include <{name}>\n" for name in STANDARD_HEADERS))
        flags = [*toolchain.STRICT, "-x", "c++-header", header, "-o", f"{header}.gch"]
        self.succeeds(toolchain.compile_with(compiler, *flags))
        return [*compiler, "-include", header]

    def test_each_file_compiles_without_its_mistakes(self):
        jobs = [(compiler, path) for compiler in toolchain.COMPILERS for path in FILES]
        for _, done in toolchain.in_parallel(lambda job: diagnose(*job), jobs):
            self.succeeds(done)

    def test_each_mistake_is_refused_and_explained(self):
        compilers = map(self.with_standard_headers, toolchain.COMPILERS)
        jobs = [(compiler, *mistake) for compiler in compilers for mistake in mistakes()]
        self.assertGreater(len(jobs), 40)
        for job, done in toolchain.in_parallel(lambda job: diagnose(job[0], job[1], "-D" + job[2]), jobs):
            compiler, _, name, wanted = job
            with self.subTest(name, compiler=compiler[0]):
                self.assertNotEqual(done.returncode, 0)
                first_lines = "\n".join(done.stderr.splitlines()[: lines_to_read(compiler, name)])
                for words in wanted:
                    self.assertTrue(re.search(words, first_lines), f"no '{words}' in\n{first_lines}")


if __name__ == "__main__":
    outcome.main()
