"""Runs clang-tidy on the given files, with their flags from a Meson build. Usage: tidy.py BUILD FILE..."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import dropwhile
from pathlib import Path

# For the files that tests compile themselves, which Meson does not know.
PLAIN = ["-std=c++20", "-Iinclude", "-Ilib", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wpedantic"]


def flags_by_file(build: Path) -> dict[Path, list[list[str]]]:
    known: dict[Path, list[list[str]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # clang-tidy cannot read a header that g++ has precompiled, and no source needs one.
        only_gcc = r" -include \S+_pch\.h| -fpch-\w+| -fno-gnu-unique"
        words = shlex.split(re.sub(only_gcc, "", entry["command"]))
        flags = [word for word in words[: words.index("-MD")] if not word.startswith("-fdiagnostics")]
        flags = list(dropwhile(lambda word: not word.startswith("-"), flags))
        known.setdefault((build / entry["file"]).resolve(), []).append(
            [f"-working-directory={build}", *flags]
        )
    return known


def tidy(job: tuple[Path, list[str]]) -> bool:
    command = ["clang-tidy-19", "--quiet", str(job[0]), "--", *job[1], "-Wno-unknown-warning-option"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    known = flags_by_file(Path(sys.argv[1]).resolve())
    paths = [Path(name).resolve() for name in sys.argv[2:]]
    jobs = [(path, flags) for path in paths for flags in known.get(path, [PLAIN])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = list(pool.map(tidy, jobs))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
