"""Compiles and runs programs against the library that was built. test/meson.build sets the environment."""

import functools
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "test" / "compilers" / "programs"
CXX = shlex.split(os.environ["UPSHOT_CXX"])
# A compiler of the other family, for what must hold on both g++ and clang, or between them.
OTHER_CXX = shlex.split(os.environ.get("UPSHOT_OTHER_CXX", ""))
COMPILERS = [CXX, OTHER_CXX] if OTHER_CXX else [CXX]
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wpedantic", "-Werror"]
LIBRARY = Path(os.environ["UPSHOT_LIBRARY"])
LINK = [str(LIBRARY), f"-Wl,-rpath,{LIBRARY.parent}", "-pthread", *shlex.split(os.environ.get("LDFLAGS", ""))]


def run(*command, **options):
    environment = os.environ | {"LC_ALL": "C"} | options.pop("env", {})
    words = [str(word) for word in command]
    return subprocess.run(words, capture_output=True, text=True, errors="replace", env=environment, **options)


def compile_with(compiler, *arguments, **options):
    return run(*compiler, "-std=" + os.environ["UPSHOT_STD"], "-I", ROOT / "include", *arguments, **options)


def check_syntax(compiler, source, *flags):
    return compile_with(compiler, *flags, "-fsyntax-only", "-x", "c++", "-", input=source)


@functools.cache
def is_clang(compiler):
    return "clang" in run(*compiler, "--version").stdout


def code_in(text):
    """C++ without its comments and literals."""
    return re.sub(r"""//.*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", " ", text)


def code_blocks(page, language="cpp"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def in_parallel(function, items):
    items = list(items)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(zip(items, pool.map(function, items)))


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name).resolve()

    def succeeds(self, done):
        self.assertEqual(done.returncode, 0, f"{done.args}\n{done.stdout[-3000:]}{done.stderr[:3000]}")
        return done.stdout
