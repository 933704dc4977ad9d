"""A trace has the addresses that the system's unwinder gives, whether or not that unwinder took it."""

import tempfile
from pathlib import Path

import outcome
import toolchain

# Two plugins whose code has the same size, and whose frames do not. The frame is zeroed, so that an old rule
# finds no return address that is left in it.
PLUGIN = """
extern "C" void through_plugin(void (*work)()) {
  volatile char local[SIZE];
  for (volatile char& each : local) each = 0;
  work();
  local[0] = 1;
}
"""
FLAGS = [["-O0"], ["-O2"], ["-O2", "-fno-omit-frame-pointer", "-fno-pie", "-no-pie"]]


class Unwinder(toolchain.Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        built = Path(folder.name)
        (built / "plugin.cc").write_text(PLUGIN)
        cls.plugins = [built / "256.so", built / "512.so"]
        builds = [(toolchain.CXX, flags) for flags in FLAGS]
        builds += [(other, ["-O2"]) for other in toolchain.COMPILERS[1:]]
        cls.programs = [built / f"program{number}" for number in range(len(builds))]
        # As C++26, the compiler would fill each frame with code that depends on its size.
        plugin = [toolchain.CXX, "-std=c++20", "-O2", "-shared", "-fPIC", built / "plugin.cc"]
        jobs = [
            [*plugin, f"-DSIZE={so.stem}", "-o", so] for so in cls.plugins
        ] + [
            [compiler, *flags, toolchain.PROGRAMS / "unwinder.cc", "-o", program, "-ldl", *toolchain.LINK]
            for (compiler, flags), program in zip(builds, cls.programs)
        ]
        for _, done in toolchain.in_parallel(lambda job: toolchain.compile_with(*job), jobs):
            assert done.returncode == 0, done.stderr

    def check(self, scene, least_quick, most_quick=10**6):
        for program in self.programs:
            differed, quick = map(int, self.succeeds(toolchain.run(program, scene, *self.plugins)).split())
            self.assertEqual(differed, 0, program.name)
            self.assertIn(quick, range(least_quick, most_quick + 1), program.name)

    def test_usual_frames_fibers_and_threads_need_the_system_only_once(self):
        self.check("usual", 350)

    def test_odd_frames_and_signal_handlers(self):
        self.check("odd", 100)

    def test_stacks_around_the_limit(self):
        self.check("deep", 14)

    def test_a_signal_after_every_instruction(self):
        self.check("interrupted", 0, 0)

    def test_a_plugin_that_takes_the_place_of_another(self):
        self.check("replaced", 12)

    def test_code_that_is_generated_again_at_one_address(self):
        self.check("generated", 0, 0)

    def test_many_threads_through_many_calls_while_libraries_are_loaded(self):
        self.check("threads", 10_000)

    def test_a_fork_at_any_moment(self):
        self.check("fork", 10_000)


if __name__ == "__main__":
    outcome.main()
