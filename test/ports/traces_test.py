"""Stack traces on another platform. Usage: traces_test.py lines|names|offsets|nothing HOST [PLUGIN]"""

import os
import shlex
import subprocess
import sys
import unittest

import outcome
from traces import FIRST, PLACES, read_traces

KNOWN, *PROGRAMS = sys.argv[1:]
WAYS = [way for way in FIRST if way != "plugin" or len(PROGRAMS) > 1]


class Traces(unittest.TestCase):
    def test_each_trace_has_what_the_platform_knows_and_starts_at_the_users_frame(self):
        command = [*shlex.split(os.environ.get("MESON_EXE_WRAPPER", "")), *map(os.path.abspath, PROGRAMS)]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[-3000:])
        traces = read_traces(done.stdout)
        if KNOWN == "nothing":
            return self.assertEqual((traces, done.stderr), ({}, ""))
        self.assertTrue(done.stderr.endswith("... [cut at 128 frames]\n"), done.stderr[-300:])
        for way in WAYS:
            with self.subTest(way=way, frames=traces[way][:6]):
                first = traces[way][0]
                self.assertIn("trace_plugin" if way == "plugin" else "trace_host", first.module)
                name = "inlined" if way == "inlined" else FIRST[way].split("::")[1]
                place = os.path.basename(first.file), int(first.line)
                is_inlined_on_windows = way == "inlined" and first.module.endswith(".exe")
                if KNOWN == "lines" and not is_inlined_on_windows:
                    self.assertIn(name, first.function)
                    self.assertEqual(place, PLACES[way])
                elif KNOWN != "offsets":
                    self.assertIn(FIRST[way], first.function)
                    self.assertIn(place, [PLACES[way], ("", 0)])
                else:
                    lookup = ["addr2line", "-Cfi", "-e", first.module, first.offset]
                    self.assertIn(name, subprocess.check_output(lookup, text=True))


if __name__ == "__main__":
    outcome.main()
