"""Upshot under another locale, an old compiler, and the fmt that spdlog bundles."""

import shutil
import unittest
from pathlib import Path

import outcome
import toolchain

NUMBERS = r"""
#include <upshot/upshot.h>
#include <clocale>
#include <cstdio>
#include <locale>
int main() {
  std::locale::global(std::locale("de_DE.UTF-8"));
  std::printf("%g|", 1.5);
  const auto error = upshot::Aborted("%g %g %e %.1f %a %g %.1f %v %'d", 1.5e-20, 1.5e-30, 1.5e300, 1.5, 1.5,
                                     1.5e-30L, 2.5L, std::vector{1234.5}, 1234567);
  std::puts(error.message().c_str());
}
"""
LOGGING = """
#include <spdlog/spdlog.h>
#include <upshot/interop/fmt.h>
int main() {
  spdlog::set_pattern("%v");
  spdlog::info("{} {:>3}", upshot::NotFound("x"), upshot::Result<int>(80));
}
"""


class Surroundings(toolchain.Case):
    def output(self, source, *flags, **options):
        program = self.scratch / "program"
        flags = [*flags, "-x", "c++", "-", "-x", "none", "-o", program, *toolchain.LINK]
        self.succeeds(toolchain.compile_with(toolchain.CXX, *flags, input=source))
        return self.succeeds(toolchain.run(program, **options))

    @unittest.skipUnless(Path("/usr/share/i18n/locales/de_DE").exists(), "the locales are not installed")
    def test_numbers_print_the_same_in_every_locale(self):
        self.succeeds(toolchain.run("localedef", "-i", "de_DE", "-f", "UTF-8", self.scratch / "de_DE.UTF-8"))
        self.assertEqual(
            self.output(NUMBERS, env={"LOCPATH": str(self.scratch)}),
            "1,5|1.5e-20 1.5e-30 1.500000e+300 1.5 0x1.8p+0 1.5e-30 2.5 [1234.5] 1234567\n",
        )

    @unittest.skipUnless(shutil.which("clang++-14"), "clang 14 is not installed")
    def test_a_compiler_that_is_too_old_is_told_so(self):
        done = toolchain.check_syntax(["clang++-14"], "#include <upshot/upshot.h>\n", "-std=c++20")
        self.assertIn("too old for Upshot: use g++ 12 or clang", "\n".join(done.stderr.splitlines()[:12]))

    @unittest.skipUnless(Path("/usr/include/spdlog").exists(), "spdlog is not installed")
    def test_the_fmt_inside_spdlog_is_used_and_no_other(self):
        # Debian takes fmt out of spdlog, so this puts it back, and spoils the one that stands alone.
        spdlog = shutil.copytree("/usr/include/spdlog", self.scratch / "spdlog")
        shutil.copytree("/usr/include/fmt", spdlog / "fmt" / "bundled")
        (spdlog / "tweakme.h").write_text("")
        (self.scratch / "fmt").mkdir()
        for name in ("core.h", "format.h"):
            (self.scratch / "fmt" / name).write_text("#error this is another fmt\n")
        self.assertEqual(self.output(LOGGING, "-I", self.scratch), "NotFoundError: x  80\n")


if __name__ == "__main__":
    outcome.main()
