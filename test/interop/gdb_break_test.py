"""The command upshot-break, on gdb_break_program.cc.

Usage: gdb_break_test.py GDB SCRIPT LIBRARY UNOPTIMISED OPTIMISED STATIC
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import outcome

GDB, SCRIPT, LIBRARY, UNOPTIMISED, OPTIMISED, STATIC = map(os.path.abspath, sys.argv[1:])
SOURCE = Path(__file__).with_name("gdb_break_program.cc").read_text().splitlines()

# What each function makes, in the order of the calls.
MADE = {
    "find": 'NotFoundError "no key %d"',
    "queue_up": "UnavailableError acme::Busy<int>",
    "compare": 'InternalError "check failed"',
    "open_up": "NotFoundError acme::(anonymous namespace)::NotBusy",
    "read_file": "PermissionDeniedError",
    "call_out": "OutOfRangeError",
    "main": "Error, a join",
}


def run_gdb(program, *commands):
    commands = [f"source {SCRIPT}", "set may-call-functions off", *commands]
    return subprocess.run(
        [GDB, "-nx", "-batch", "-iex", "set debuginfod enabled off",
         *(f"--eval-command={each}" for each in commands), program],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}).stdout


def line_of(function):
    return next(number for number, line in enumerate(SOURCE, 1) if line.endswith("// " + function))


class Break(unittest.TestCase):
    maxDiff = None

    def check_stops(self, program, commands, functions):
        """It stops in just these functions, says what each makes, and has that function's frame selected."""
        where = "python f = gdb.selected_frame(); print('in', f.name(), f.find_sal().line)"
        output = run_gdb(program, *commands, "run", *[where, "continue"] * len(functions))
        stops = re.findall(r"^Breakpoint \d+, making (.*?)(?: \(\S+\.cc:\d+\))?\n(?:.*\n)*?in (\w+).* (\d+)$",
                           output, re.MULTILINE)
        self.assertEqual(stops, [(MADE[name], name, str(line_of(name))) for name in functions], output)
        self.assertIn("exited normally", output)
        self.assertNotIn("Python Exception", output)
        return output

    def test_it_stops_once_for_each_error_that_is_made(self):
        for program in (UNOPTIMISED, OPTIMISED):
            with self.subTest(program):
                output = self.check_stops(program, ["upshot-break"], list(MADE))
                self.assertRegex(output, rf'"no key %d" \(\S*gdb_break_program.cc:{line_of("find")}\)\n'
                                         r"#\d+ .*find \(key=")

    def test_a_static_library_serves(self):
        self.check_stops(STATIC, ["upshot-break"], list(MADE))

    @unittest.skipIf(LIBRARY.endswith(".a"), "the library is static")
    def test_a_stripped_library_serves(self):
        with tempfile.TemporaryDirectory() as directory:
            stripped = f"{directory}/libupshot.so.2"
            subprocess.run(["strip", "-o", stripped, LIBRARY], check=True)
            preload = f"set exec-wrapper env LD_PRELOAD={stripped}"
            self.check_stops(OPTIMISED, [preload, "upshot-break"], list(MADE))

    def test_a_code_picks_messages_and_typed_errors(self):
        commands = ["upshot-break NotFound", "upshot-break OUT_OF_RANGE", "upshot-break AbortedError"]
        self.check_stops(OPTIMISED, commands, ["find", "open_up", "call_out"])

    def test_a_type_needs_neither_scopes_nor_template_arguments(self):
        self.check_stops(OPTIMISED, ["upshot-break type Busy"], ["queue_up"])
        commands = ["upshot-break type acme::NotBusy", "upshot-break type Busy<char>"]
        self.check_stops(OPTIMISED, commands, ["open_up"])

    def test_it_can_be_disabled_deleted_and_ignored(self):
        commands = ["upshot-break", "disable 1", "upshot-break", "delete 2", "upshot-break NotFound"]
        self.check_stops(OPTIMISED, [*commands, "ignore 3 1", f"source {SCRIPT}"], ["open_up"])

    def test_the_commands_of_a_breakpoint_see_the_users_frame(self):
        commands = 'python gdb.breakpoints()[0].commands = "print key\\ncontinue"'
        output = run_gdb(UNOPTIMISED, "upshot-break NotFound", commands, "run")
        self.assertIn("$1 = 7\n", output)

    def test_it_explains_itself_and_refuses_what_is_wrong(self):
        output = run_gdb(OPTIMISED, "help upshot-break", "complete upshot-break Un", "upshot-break Busy",
                         "upshot-break Ok", "upshot-break type", "upshot-break NotFound Aborted",
                         "info breakpoints")
        self.assertIn("Stop where the program makes an Upshot error.", output)
        self.assertEqual(re.findall(r"^upshot-break (\w+)$", output, re.MULTILINE),
                         ["Unauthenticated", "Unavailable", "Unimplemented", "Unknown"])
        self.assertIn('code "Busy". For a typed error, write "upshot-break type Busy".', output)
        self.assertIn('No error has the code "Ok".', output)
        self.assertEqual(output.count("Usage: upshot-break [CODE | type TYPE]"), 2)
        self.assertIn("No breakpoints or watchpoints.", output)


if __name__ == "__main__":
    outcome.main()
