"""Misuse does not compile, and the diagnostic says why.

Each `#ifdef` in compile_fail/ is one mistake. Its comment lists, between bars, what the first 12 lines must
say. HERE stands for the line after the `#ifdef`, which must be named too.
"""

import re
import unittest

import toolchain

FILES = sorted((toolchain.ROOT / "test" / "compile_fail").glob("*.cc"))


def mistakes():
    for path in FILES:
        for number, line in enumerate(path.read_text().splitlines(), start=1):
            if found := re.fullmatch(r"#ifdef (\w+) +// (.+)", line):
                wanted = found[2].replace("HERE", f"{path.name}:{number + 1}:").split(" | ")
                yield path, found[1], wanted


def diagnose(compiler, path, *flags):
    return toolchain.compile_with(compiler, *toolchain.STRICT, "-fsyntax-only", *flags, path)


class CompileFail(toolchain.Case):
    def test_each_file_compiles_without_its_mistakes(self):
        jobs = [(compiler, path) for compiler in toolchain.COMPILERS for path in FILES]
        for _, done in toolchain.in_parallel(lambda job: diagnose(*job), jobs):
            self.succeeds(done)

    def test_each_mistake_is_refused_and_explained(self):
        jobs = [(compiler, *mistake) for compiler in toolchain.COMPILERS for mistake in mistakes()]
        self.assertGreater(len(jobs), 40)
        for job, done in toolchain.in_parallel(lambda job: diagnose(job[0], job[1], "-D" + job[2]), jobs):
            compiler, _, name, wanted = job
            with self.subTest(name, compiler=compiler[-1]):
                self.assertNotEqual(done.returncode, 0)
                first_lines = "\n".join(done.stderr.splitlines()[:12])
                for words in wanted:
                    self.assertTrue(re.search(words, first_lines), f"no '{words}' in\n{first_lines}")


if __name__ == "__main__":
    unittest.main()
