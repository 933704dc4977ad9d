"""Stack traces in a process that forks, reloads plugins, runs short of descriptors or changes directory."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import outcome
import toolchain

HAS_LINES = os.environ["UPSHOT_HAS_LIBBACKTRACE"] == "true"
HAS_ABSEIL = "absl_symbolize" in toolchain.run("readelf", "-d", toolchain.LIBRARY).stdout


def known(name, line):
    return name if HAS_LINES or HAS_ABSEIL else "", line if HAS_LINES else 0


HOST, OLD, NEW, NOTHING = known("in_host", 1000), known("old_code", 100), known("new_code", 200), ("", 0)
# Abseil remembers the first plugin at an address, so it is not asked about a later one.
RELOADED = NEW if HAS_LINES else NOTHING


class Processes(toolchain.Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.built = built = Path(folder.name)
        (built / "new").mkdir()
        plugin = [toolchain.PROGRAMS / "process_plugin.cc", "-shared", "-fPIC"]
        jobs = [
            [toolchain.PROGRAMS / "process_host.cc", "-o", built / "host", "-ldl"],
            [*plugin, "-o", built / "plugin.so"],
            [*plugin, "-o", built / "new" / "plugin.so", "-DNAME=new_code", "-DLINE=200"],
        ]
        for _, done in toolchain.in_parallel(
            lambda job: toolchain.compile_with(toolchain.CXX, "-g", *job, *toolchain.LINK), jobs
        ):
            assert done.returncode == 0, done.stderr

    def output(self, steps, *before):
        shutil.copytree(self.built, self.scratch, dirs_exist_ok=True)
        return self.succeeds(toolchain.run(*before, "./host", *steps.split(), cwd=self.scratch)).splitlines()

    def frames(self, steps, *before):
        rows = [line.split("|") for line in self.output(steps, *before)]
        self.modules = [row[2] for row in rows]
        return [(row[0].split("(")[0], int(row[1])) for row in rows]

    def test_a_child_of_fork_reads_traces_while_its_parent_does(self):
        self.assertEqual(self.output("host print fork")[-1], "0 failed")

    def test_a_child_that_inherits_the_loaders_lock_can_throw(self):
        libgcc = self.succeeds(toolchain.run(*toolchain.CXX, "-print-file-name=libgcc_s.so.1")).strip()
        if b"_dl_find_object" not in Path(libgcc).read_bytes():
            self.skipTest("this libgcc takes the loader's lock for any throw")
        self.assertEqual(self.output("fork_in_loader"), ["0"])

    def test_a_shortage_of_descriptors_is_not_remembered(self):
        self.assertEqual(self.frames("host hoard:0 print release print"), [NOTHING, HOST])
        self.assertEqual(self.modules, [str(self.scratch / "host")] * 2)
        for left in (1, 2):
            steps = f"load:./plugin.so plugin hoard:{left} print release print host print"
            short, *later = self.frames(steps)
            self.assertIn(short, [NOTHING, (OLD[0], 0), OLD])
            self.assertEqual(later, [OLD, HOST])

    def test_a_plugin_that_is_rebuilt_and_loaded_again_has_its_new_names(self):
        use = "load:./plugin.so plugin print unload"
        for change in ("replace", "rewrite"):
            self.assertEqual(self.frames(f"{use} {change}:plugin.so {use}"), [OLD, RELOADED], change)

    def test_a_trace_from_an_unloaded_plugin_never_has_the_names_of_the_next(self):
        self.assertEqual(self.frames("load:./plugin.so plugin unload load:new/plugin.so print"), [NOTHING])
        self.assertEqual(self.modules, [""])
        self.assertEqual(self.frames("host load:./plugin.so unload load:new/plugin.so print"), [HOST])

    def test_a_file_that_is_replaced_while_it_is_loaded_is_not_read(self):
        self.assertEqual(self.frames("load:./plugin.so replace:plugin.so plugin print"), [NOTHING])
        self.assertEqual(self.frames("replace:host host print")[0][1], HOST[1])
        if HAS_LINES:
            self.assertEqual(self.frames("load:./plugin.so plugin print replace:plugin.so print"), [OLD, OLD])

    def test_a_change_of_directory_leads_to_no_other_file(self):
        name_only = OLD[0] if HAS_ABSEIL else "", 0
        for folder in ("new", "/"):
            steps = f"load:./plugin.so chdir:{folder} plugin print host print"
            self.assertEqual(self.frames(steps), [name_only, HOST])
            self.assertEqual(self.modules[0], str(self.scratch / "plugin.so"))
        self.assertEqual(self.frames(f"load:{self.scratch}/plugin.so chdir:new plugin print"), [OLD])

    def test_a_program_may_be_started_through_its_loader(self):
        headers = self.succeeds(toolchain.run("readelf", "-l", self.built / "host"))
        loader = re.search(r"interpreter: (.*)\]", headers)[1]
        self.assertEqual(self.frames("chdir:/ host print", loader), [HOST])
        self.assertEqual(self.modules, [str(self.scratch / "host")])


if __name__ == "__main__":
    outcome.main()
