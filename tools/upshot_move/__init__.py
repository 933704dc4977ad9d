"""The parts of from_abseil. They need only the standard library of Python 3.9."""
