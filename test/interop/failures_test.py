"""Runs assertions that fail on purpose, and reads what the framework prints.

Usage: failures_test.py catch2|gtest PROGRAM
"""

import re
import subprocess
import sys

framework, program = sys.argv[1:]
arguments = {
    "catch2": ["*failures"],
    "gtest": ["--gtest_also_run_disabled_tests", "--gtest_filter=*Failures"],
}[framework]
run = subprocess.run([program, *arguments], capture_output=True, text=True)
# Catch2 wraps long lines, so white space does not count.
output = re.sub(r"\s", "", run.stdout)

place = rf"at \S*?{framework}_test.cc:\d+ in \w+"
expected = [
    rf"NotFoundError: no tensor x {place} caused by DataLossError: torn {place}",
    r"OK with 3",
    r"is OK with (a value that is equal to )?4",
    r"is an error with the code AbortedError",
    r"UnavailableError: not ready type \S*?NotReady",
    r"is an error with \{InvalidArgumentError: got 3 bytes, need 64\}",
    rf"FatalError: left {place}",
    r'OK with "text"',
    r"InvalidArgumentError: got 5 bytes, need 6",
    r"InvalidArgumentError: got 1 bytes, need 2",
    r"OutOfRangeError",
    r"CancelledError",
    r'AbortedError and a message that is (equal to )?"text"',
    r"is an error with a \S*?NotReady",
    rf'upshot::Aborted\("asserted"\) is not OK: AbortedError: asserted {place}',
    r'Result<int>\(upshot::Aborted\("assigned"\)\) is not OK: AbortedError: assigned',
]
if framework == "gtest":
    expected.append(r"which is ExecutionTimeoutError: Connection timed out with error number")
    expected.append(rf"AbortedError: expected {place}.*more words")

# Each assertion must fail, and the program must get to its end.
expected.append({
    "catch2": r"assertions: 12 \| (0 passed \|)? 12 failed",
    "gtest": r"(gtest_test.cc:\d+: Failure.*?){14} 3 FAILED TESTS",
}[framework])

missing = [pattern for pattern in expected if not re.search(pattern.replace(" ", ""), output)]
if missing or run.returncode <= 0 or "{?}" in output or "byteobject" in output or "wenton" in output:
    sys.exit(f"{run.stdout}{run.stderr}\nexit code {run.returncode}; missing: {missing}")
