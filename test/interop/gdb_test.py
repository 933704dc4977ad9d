"""Prints the variables of gdb_program.cc, in a live process and then in its core file.

Usage: gdb_test.py GDB PRINTER PROGRAM
"""

import re
import subprocess
import sys
import tempfile

gdb, printer, program = sys.argv[1:]
samples = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
assert len(samples) > 30

PLACE = r" \(\S*gdb_program.cc:\d+\)"
NO_TENSOR = "NotFoundError: no tensor x" + PLACE
# Addresses differ from run to run.
patterns = {f"statuses[{i}]": re.sub(r"0x[0-9a-f]{6,}", "0x[0-9a-f]+", re.escape(text))
            for i, text in enumerate(samples)}
patterns.update({
    "reference": NO_TENSOR,
    "value": r"OK = \{value = 3\}",
    "error": NO_TENSOR,
    "nothing": "OK",
    "void_error": NO_TENSOR,
    "borrowed": r"OK = \{value = 9\}",
    "closed_value": r"OK = \{value = 4\}",
    "closed_nothing": "OK",
    "closed_error": r"acme::Described = \{line = 5\}",
    "set": r"acme::Described = \{line = 6\}",
    "described": r"AbortedError: acme::Described\{line = 7\}" + PLACE,
    "hostile": r"InternalError: a\\x0a\\x1b\[2J\\xff" + PLACE,
    "deep": rf"(AbortedError: x{PLACE}; caused by ){{100}}\.\.\.",
    "*(upshot::Status*)&garbage[0]": "<unreadable Status 0x1000>",
    "*(upshot::Status*)&garbage[1]": "<unreadable Status 0x[0-9a-f]+>",
})


def check(files, before, after=()):
    commands = [f"source {printer}", "set may-call-functions off", *before, "frame function main",
                *(f"print {name}" for name in patterns), *after]
    run = subprocess.run([gdb, "-nx", "-batch", "-iex", "set debuginfod enabled off",
                          *(f"--eval-command={each}" for each in commands), *files],
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    shown = re.findall(r"^\$\d+ = (.*)$", run.stdout, re.MULTILINE)
    wrong = [f"{name}: expected {pattern}\n  but got {text}"
             for (name, pattern), text in zip(patterns.items(), shown) if not re.fullmatch(pattern, text)]
    if wrong or len(shown) != len(patterns) or "Python Exception" in run.stdout:
        sys.exit("\n".join([run.stdout, *wrong]))


with tempfile.TemporaryDirectory() as directory:
    core = f"{directory}/core"
    check([program], ["break stop_here", "run"], [f"generate-core-file {core}"])
    check([program, core], [])
