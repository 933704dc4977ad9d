"""The program on the README's first screen runs, and prints what the README says."""

import os
import re
import unittest

import outcome
import toolchain

README = toolchain.ROOT / "README.md"


class FirstProgram(toolchain.Case):
    @unittest.skipUnless(os.environ["UPSHOT_HAS_LIBBACKTRACE"] == "true", "the lines need libbacktrace")
    def test_it_prints_what_the_readme_shows(self):
        (self.scratch / "main.cc").write_text(toolchain.code_blocks(README)[0])
        flags = [*toolchain.STRICT, "-g", f"-ffile-prefix-map={self.scratch}=.", "main.cc", *toolchain.LINK]
        self.succeeds(toolchain.compile_with(toolchain.CXX, *flags, cwd=self.scratch))
        printed = self.succeeds(toolchain.run(self.scratch / "a.out"))
        # The frames after main are the C library's, and differ between systems.
        shown = re.sub(r"(#\d+ main .*\n)(?s:.*)", r"\1    ...\n", printed)
        self.assertEqual(shown, toolchain.code_blocks(README, "text")[0])


if __name__ == "__main__":
    outcome.main()
