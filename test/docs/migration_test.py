"""tools/from_abseil and the header in docs/from-abseil.md move a program, and it behaves as it did."""

import re
import shlex

import outcome
import toolchain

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
# What only a recent Abseil has.
WITH_MACROS = r"""
#include <absl/status/status_builder.h>
#include <absl/status/status_macros.h>
#include <cstdio>
#include <string>
constexpr char kFull[] = "100%% full";
absl::StatusOr<int> Share(int percent) {
  if (percent < 0) return absl::StatusBuilder(absl::StatusCode::kOutOfRange) << percent << "% is too low";
  if (percent > 99) return absl::ResourceExhaustedError(kFull);
  return percent;
}
absl::StatusOr<int> Sum(int a, int b, int c) {
  ABSL_RETURN_IF_ERROR(Share(a).status());
  ABSL_ASSIGN_OR_RETURN(const int second, Share(b));
  const auto third = Share(c);
  if (!third.ok()) return third.status();
  return a + second + *third;
}
int main() {
  for (const auto& sum : {Sum(1, 2, 3), Sum(-1, 2, 3), Sum(1, 100, 3), Sum(1, 2, -3)}) {
    const std::string message(sum.status().message());
    std::printf("%d %d %s\n", sum.value_or(0), static_cast<int>(sum.status().code()), message.c_str());
    SHOW_HOPS;
  }
}
"""
MACROS_OUTPUT = ["6 0 ", "0 11 -1% is too low", "0 8 100%% full", "0 11 -3% is too low"]


def abseil(*packages):
    """The flags for these packages, or nothing if one is missing."""
    return shlex.split(toolchain.run("pkg-config", "--cflags", "--libs", "absl_statusor", *packages).stdout)


class Migration(toolchain.Case):
    def output(self, source, *flags):
        program = self.scratch / "program"
        self.succeeds(toolchain.compile_with(toolchain.CXX, source, "-o", program, *flags, *toolchain.LINK))
        return self.succeeds(toolchain.run(program))

    def moved(self, text, listed):
        path = self.scratch / "moved.cc"
        path.write_text(text)
        done = toolchain.run(toolchain.ROOT / "tools" / "from_abseil", path)
        self.assertEqual(re.findall(r"moved.cc:(\d+: \w+)", done.stderr), listed)
        self.assertNotIn("absl", path.read_text().lower())
        return path

    def test_on_abseil(self):
        if not abseil():
            self.skipTest("Abseil is not installed")
        self.assertEqual(self.output(SAMPLE, *abseil("absl_str_format")), OUTPUT)
        if flags := abseil("absl_status_builder"):
            (self.scratch / "macros.cc").write_text(WITH_MACROS)
            output = self.output(self.scratch / "macros.cc", "-DSHOW_HOPS=", *flags)
            self.assertEqual(output.splitlines(), MACROS_OUTPUT)

    def test_moved(self):
        header = toolchain.code_blocks(toolchain.ROOT / "docs" / "from-abseil.md")[0]
        (self.scratch / "project.h").write_text(header)
        moved = self.moved(SAMPLE.read_text(), listed=["29: check"])
        self.assertEqual(self.output(moved, *toolchain.STRICT), OUTPUT)

    def test_moved_macros_and_early_returns_give_a_return_trace(self):
        show = r'-DSHOW_HOPS=std::printf("%zu\n", sum.status().return_trace().size())'
        lines = self.output(self.moved(WITH_MACROS, listed=[]), show, *toolchain.STRICT).splitlines()
        self.assertEqual((lines[::2], lines[1::2]), (MACROS_OUTPUT, ["0", "1", "1", "1"]))


if __name__ == "__main__":
    outcome.main()
