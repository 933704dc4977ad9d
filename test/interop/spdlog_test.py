"""Runs the code of docs/logs.md, with a real spdlog logger."""

import shlex

import outcome
import toolchain

MAIN = r"""
#include <spdlog/sinks/stdout_sinks.h>

upshot::Status missing(const char* name) {
  return upshot::NotFound("no tensor %s", name).with_origin({"src/model.cc", 12, "load"});
}

int main() {
  spdlog::logger logger("app", std::make_shared<spdlog::sinks::stdout_sink_mt>());
  logger.set_pattern("[%l] %v");
  log_error(logger, missing("x\n"));

  ErrorCounter counter;
  const upshot::Status torn = upshot::DataLoss("torn").with_origin({"src/model.cc", 40, "read"});
  for (const auto& status : {missing("a"), upshot::Status(), missing("b").caused_by(torn), missing("c")}) {
    counter.add(status);
  }
  for (const auto& [fingerprint, group] : counter.groups) {
    logger.info("{:016x} {} {}", fingerprint, group.count, group.first.message());
  }
}
"""
LOGGED = (
    r'[error] failed "error.type"="NotFoundError" "exception.message"="NotFoundError: no tensor x\n"'
    ' "exception.type"="NotFoundError"'
    ' "exception.stacktrace"="at   src/model.cc:12 in load" "code.file.path"="src/model.cc"'
    ' "code.line.number"="12" "code.function.name"="load" "upshot.code"="NotFoundError"'
    ' "upshot.fingerprint"="6787d4c54e76fe74"'
)
COUNTED = ["[info] 6787d4c54e76fe74 2 no tensor a", "[info] 35f5d09a557d212a 1 no tensor b"]


class Spdlog(toolchain.Case):
    def test_the_page_logs_an_error_on_one_line_and_counts_by_fingerprint(self):
        package = toolchain.run("pkg-config", "--cflags", "--libs", "spdlog")
        if package.returncode != 0:
            self.skipTest("spdlog is not installed")
        source = "\n".join([*toolchain.code_blocks(toolchain.ROOT / "docs" / "logs.md"), MAIN])
        program = self.scratch / "program"
        flags = ["-x", "c++", "-", "-x", "none", "-o", program, *shlex.split(package.stdout), *toolchain.LINK]
        self.succeeds(toolchain.compile_with(toolchain.CXX, *flags, input=source))
        self.assertEqual(self.succeeds(toolchain.run(program)).splitlines(), [LOGGED, *sorted(COUNTED)])


if __name__ == "__main__":
    outcome.main()
