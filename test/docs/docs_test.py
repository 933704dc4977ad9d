"""The C++ in the README and the manual compiles, page by page, and each link leads somewhere."""

import re
import shlex

import outcome
import toolchain

PAGES = [*toolchain.ROOT.glob("*.md"), *(toolchain.ROOT / "docs").glob("*.md")]
# What the README's first screen leaves to the reader's imagination.
README_PRELUDE = """
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <upshot/upshot.h>
struct Tensor { explicit Tensor(std::string bytes); };
absl::StatusOr<std::string> old_read_file(const std::string& path);
upshot::Result<std::string> read_file(const std::string& path);
"""


def compile_page(page):
    source = (README_PRELUDE if page.name == "README.md" else "") + "\n".join(toolchain.code_blocks(page))
    flags = shlex.split(toolchain.run("pkg-config", "--cflags", "absl_status").stdout)
    flags += shlex.split(toolchain.run("pkg-config", "--cflags", "python3").stdout)
    flags += ["-DUPSHOT_AUDIT"] if "testing/audit.h" in source else []
    return toolchain.check_syntax(toolchain.CXX, source, "-std=c++2b", *flags)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]


class Docs(toolchain.Case):
    def test_no_block_of_code_is_overlooked(self):
        self.assertTrue(any(map(toolchain.code_blocks, PAGES)))
        for page in PAGES:
            fences = re.findall(r"``` *(?:cpp|c\+\+)", page.read_text(), re.IGNORECASE)
            self.assertEqual(len(toolchain.code_blocks(page)), len(fences), page.name)

    def test_the_code_compiles(self):
        for page, done in toolchain.in_parallel(compile_page, PAGES):
            missing = re.search(
                r"fatal error: '?(?!upshot/)([\w/.+]+)'?:? (No such file|file not found)", done.stderr
            )
            with self.subTest(page.name):
                if missing:
                    self.skipTest(f"it needs {missing[1]}")
                self.succeeds(done)

    def test_the_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(
                    target.exists() and (not anchor or anchor in anchors(target)), f"{page}: {path}#{anchor}"
                )


if __name__ == "__main__":
    outcome.main()
