"""Stack traces as users ship them: -O2 without frame pointers, with -g, without it, and stripped."""

import os
import unittest

import outcome
import toolchain
from traces import FIRST, PLACES, SOURCES, read_traces

HAS_LINES = os.environ["UPSHOT_HAS_LIBBACKTRACE"] == "true"
PRINTS_ITS_TRACE = """#include <upshot/stack_trace.h>
#include <cstdio>
int main() { std::fputs(upshot::StackTrace::capture().to_string().c_str(), stdout); }
"""


class StackTraces(toolchain.Case):
    def build(self, compiler, *options):
        self.host, self.plugin = self.scratch / "host", self.scratch / "plugin.so"
        flags = [*options, "-g", "-fomit-frame-pointer", "-fvisibility=hidden"]
        jobs = [[SOURCES[0], "-o", self.host, "-ldl"], [SOURCES[1], "-o", self.plugin, "-shared", "-fPIC"]]
        for _, done in toolchain.in_parallel(
            lambda job: toolchain.compile_with(compiler, *flags, *job, *toolchain.LINK), jobs
        ):
            self.succeeds(done)

    def traces(self, strip=None, **options):
        paths = [self.host, self.plugin]
        if strip:
            paths = [path.with_name(path.name + strip) for path in paths]
            for original, copy in zip([self.host, self.plugin], paths):
                self.succeeds(toolchain.run("strip", strip, original, "-o", copy))
        done = toolchain.run(*paths, **options)
        self.long_name = done.stderr.splitlines()[0]
        traces = read_traces(self.succeeds(done))
        self.assertTrue(done.stderr.endswith("... [cut at 128 frames]\n"), done.stderr[-300:])
        return traces

    def check_lines(self):
        if not HAS_LINES:
            with self.subTest("files and lines"):
                self.skipTest("it needs libbacktrace")
            return
        traces = self.traces()
        for way, function in (FIRST | {"inlined": "inlined"}).items():
            first = traces[way][0]
            self.assertIn(function, first.function, way)
            self.assertEqual((os.path.basename(first.file), int(first.line)), PLACES[way], way)
        self.assertEqual(traces["inlined"][1].function, "app::outer(int)")
        size, line = self.long_name.split(": ", 1)
        self.assertGreater(int(size), 1000)
        self.assertRegex(line, r"^#0 std::.{,60} app::long_name<.{,60}\) at .*/trace_host.cc:\d+$")

    def check_names(self):
        traces = self.traces("--strip-debug")
        for way, function in FIRST.items():
            self.assertRegex(traces[way][0].function, rf"^(auto )?{function}(\[.*\])?\(.*\)", way)
            self.assertEqual(traces[way][0].file, "")
        self.assertIn("main", [frame.function for frame in traces["unwrap"]])

    def check_offsets(self):
        traces = self.traces("--strip-all")
        self.assertEqual(set(traces), set(FIRST))
        for way, frames in traces.items():
            self.assertEqual(frames[0].function, "")
            unstripped = frames[0].module.removesuffix("--strip-all")
            places = self.succeeds(toolchain.run("addr2line", "-Cfi", "-e", unstripped, frames[0].offset))
            self.assertIn(FIRST[way].split("::")[1], places)

    def test_the_first_frame_is_the_users(self):
        for compiler in toolchain.COMPILERS:
            with self.subTest(compiler=compiler[-1]):
                self.build(compiler, "-O2")
                self.check_lines()
                self.check_names()
                self.check_offsets()

    def test_an_unoptimised_build_and_the_environment(self):
        self.build(toolchain.CXX, "-O0")
        self.check_lines()
        self.check_names()
        self.assertNotIn("unasked", self.traces(env={"UPSHOT_BACKTRACE": "0"}))
        self.assertIn("app::failing", self.traces(env={"UPSHOT_BACKTRACE": "1"})["unasked"][0].function)

    @unittest.skipUnless(HAS_LINES, "it needs libbacktrace")
    def test_split_dwarf_keeps_the_users_frame_and_gives_it_no_line_of_another_file(self):
        for compiler in toolchain.COMPILERS:
            self.build(compiler, "-O2", "-gsplit-dwarf")
            traces = self.traces()
            for way, function in FIRST.items():
                first = traces[way][0]
                self.assertIn(function, first.function, (compiler, way))
                place = os.path.basename(first.file), int(first.line)
                self.assertIn(place, [("", 0), PLACES[way]], (compiler, way))
            main = next(frame for frame in traces["capture"] if frame.function == "main")
            self.assertEqual(main.file, str(SOURCES[0]))

    @unittest.skipUnless(HAS_LINES, "it needs libbacktrace")
    def test_a_frame_names_its_source_on_one_line_however_the_path_was_spelled(self):
        def first_line(job):
            compiler, path = job
            program = self.scratch / str(jobs.index(job))
            flags = ["-g", path, "-o", program, *toolchain.LINK]
            self.succeeds(toolchain.compile_with(compiler, *flags, cwd=work))
            return self.succeeds(toolchain.run(program, cwd=work)).splitlines()[0]

        work = self.scratch / "work"
        paths = ["src//a.cc", f"{self.scratch}/b.cc", f"{self.scratch}//lib/c.cc"]
        paths += ["include/upshot/d.cc", "é \n/e.cc"]
        for path in paths:
            (work / path).parent.mkdir(parents=True, exist_ok=True)
            (work / path).write_text(PRINTS_ITS_TRACE)
        jobs = [(compiler, path) for compiler in toolchain.COMPILERS for path in paths]
        for (compiler, path), line in toolchain.in_parallel(first_line, jobs):
            shown = line.removeprefix("#0 main at ").removesuffix(":3").replace("\\n", "\n")
            self.assertEqual(work / shown, work / path, (compiler, line))


if __name__ == "__main__":
    outcome.main()
