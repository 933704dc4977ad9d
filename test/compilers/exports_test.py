"""The shared library exports what lib/exports.txt lists. With --update, this rewrites that file."""

import difflib
import re
import sys

import outcome
import toolchain

LIST = toolchain.ROOT / "lib" / "exports.txt"
ADVICE = f"""
The exports have changed. Adding a line is fine. Removing or changing one needs a new soname: see
library_version in lib/meson.build. To update the list, run:

  UPSHOT_CXX=c++ UPSHOT_LIBRARY={toolchain.LIBRARY} PYTHONPATH={toolchain.ROOT}/test/support \\
    python3 {__file__} --update
"""


def exports():
    done = toolchain.run("nm", "--dynamic", "--demangle", "--defined-only", toolchain.LIBRARY, check=True)
    return sorted({line.split(" ", 2)[2] for line in done.stdout.splitlines()})


class Exports(toolchain.Case):
    def elf(self):
        return self.succeeds(toolchain.run("readelf", "--file-header", "--dynamic", toolchain.LIBRARY))

    def test_they_are_those_in_the_list(self):
        if "ELF64" not in self.elf() or "libstdc++" not in self.elf():
            self.skipTest("the list is for 64-bit Linux with libstdc++")
        listed = LIST.read_text().splitlines()
        difference = list(difflib.unified_diff(listed, exports(), "listed", "exported", n=0, lineterm=""))
        if difference:
            self.fail("\n".join(["", *difference, ADVICE]))

    def test_every_internal_one_carries_the_number_of_the_soname(self):
        self.assertIn("Library soname: [libupshot.so.2]", self.elf())
        scopes = {re.search(r"upshot::internal::(\w+)|$", symbol.split("(")[0])[1] for symbol in exports()}
        self.assertEqual(scopes - {None}, {"v2"})


if __name__ == "__main__":
    if sys.argv[1:] == ["--update"]:
        LIST.write_text("".join(symbol + "\n" for symbol in exports()))
    else:
        outcome.main()
