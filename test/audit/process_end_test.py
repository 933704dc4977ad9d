"""How an audit's runs end: by exit, by a signal, with coverage, under gdb, and when the test is killed."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import outcome
import toolchain

SOURCE = toolchain.ROOT / "test" / "audit" / "process_end.cc"


class ProcessEnd(toolchain.Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.program = cls.folder / "program"
        flags = ["-g", "--coverage", "-DUPSHOT_AUDIT", SOURCE, "-o", cls.program, *toolchain.LINK]
        done = toolchain.compile_with(toolchain.CXX, *flags)
        assert done.returncode == 0, done.stderr

    def table(self, scene):
        return self.succeeds(toolchain.run(self.program, scene, timeout=60))

    def test_an_exit_in_the_calling_process_names_the_step_and_is_a_failure(self):
        done = toolchain.run(self.program, "exit")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"called exit\(\)\.\n.* the step at \S*process_end.cc:\d+ in reserve")

    def test_an_exit_in_a_child_destroys_no_statics(self):
        self.assertIn("Crashed     the run exited with status 3\n", self.table("forked exit"))

    def test_the_program_may_ignore_or_reap_its_children(self):
        for how in ("ignoring", "reaping"):
            self.assertIn("Crashed     the run was ended by signal 6\n", self.table(f"forked {how} abort"))

    def test_a_step_in_operator_new_is_not_reached_by_the_audit_itself(self):
        self.assertIn("\n1 step: 1 Swallowed\n", self.table("allocate"))

    def test_a_run_ends_with_the_program(self):
        with subprocess.Popen([self.program, "forked hang"], stdout=subprocess.PIPE, text=True) as program:
            self.assertIn("undoing", program.stdout.readline())
            program.kill()
            program.communicate(timeout=30)  # The pipe closes only when the run has ended.

    def test_gcov_counts_a_line_that_only_a_child_ran(self):
        gcov = re.sub(r"[cg]\+\+", "gcov", Path(toolchain.CXX[-1]).name)  # Each g++ has a gcov of its own.
        if toolchain.is_clang(tuple(toolchain.CXX)) or not shutil.which(gcov):
            self.skipTest("needs g++ and its gcov")
        for scene in ("forked", "forked exit"):
            for counts in self.folder.glob("*.gcda"):
                counts.unlink()
            self.table(scene)
            lines = self.succeeds(toolchain.run(gcov, "--stdout", *self.folder.glob("*.gcda")))
            self.assertRegex(lines, r"\n +1: +\d+: +std::cout << \"undoing")
            self.assertRegex(lines, r"\n +1: +\d+: +scene = words")

    def test_an_id_outlasts_moved_lines_and_a_renamed_file(self):
        moved = self.scratch / "moved.cc"
        moved.write_text("\n" * 7 + SOURCE.read_text())
        flags = ["-g", "-DUPSHOT_AUDIT", moved, "-o", self.scratch / "moved", *toolchain.LINK]
        self.succeeds(toolchain.compile_with(toolchain.CXX, *flags))
        table = self.succeeds(toolchain.run(self.scratch / "moved", "forked"))
        self.assertEqual(step_id(table), step_id(self.table("forked")))

    def test_a_debugger_stops_at_the_only_step(self):
        if not shutil.which("gdb"):
            self.skipTest("needs gdb")
        settings = os.environ | {"UPSHOT_AUDIT_ONLY": step_id(self.table("forked"))}
        commands = ["-iex", "set debuginfod enabled off", "-ex", "run forked", "-ex", "bt", "-ex", "continue"]
        shown = toolchain.run("gdb", "-nx", "-batch", *commands, self.program, env=settings).stdout
        self.assertRegex(shown, r"(?s)SIGTRAP.*reserve \(size=1\).*undoing.*1 step: 1 Swallowed")


def step_id(table):
    return re.search(r"^  ([0-9a-f]{8}) ", table, re.MULTILINE)[1]


if __name__ == "__main__":
    outcome.main()
