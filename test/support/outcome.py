"""Runs the tests of a script, and tells Meson how they went."""

import sys
import unittest
from typing import NoReturn

SKIPPED = 77


def main() -> NoReturn:
    """A script counts as skipped if any of its tests was, so that none is taken to have passed."""
    result = unittest.main(argv=sys.argv[:1], exit=False).result
    for test, reason in result.skipped:
        print(f"skipped {test}: {reason}")
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if result.skipped else 0)
