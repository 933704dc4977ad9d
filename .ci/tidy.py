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
PLAIN = "-std=c++20 -Iinclude -Ilib -Itest/support -Wall -Wextra -Wshadow -Wconversion -Wpedantic".split()
CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
Job = tuple[Path, list[str]]


def flags_by_file(build: Path) -> dict[Path, list[list[str]]]:
    known: dict[Path, list[list[str]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # clang-tidy cannot read a header that g++ has precompiled, and no source needs one.
        only_gcc = r" -include \S+_pch\.h| -fpch-\w+| -fno-gnu-unique"
        words = shlex.split(re.sub(only_gcc, "", entry["command"]))
        flags = [word for word in words[: words.index("-MD")] if not word.startswith("-fdiagnostics")]
        flags = list(dropwhile(lambda word: not word.startswith("-"), flags))
        source = build / entry["file"]
        included = re.findall(r"#include<(.+)>", source.read_text()) if "-unity" in source.name else []
        for path in included or [source]:
            known.setdefault((build / path).resolve(), []).append([f"-working-directory={build}", *flags])
    return known


def merged(jobs: list[Job], stem: Path) -> list[Job]:
    """Makes one job of the sources of a Meson target, since most of the time goes into the headers."""
    targets: dict[tuple[str, ...], list[Path]] = {}
    for path, flags in jobs:
        targets.setdefault((*flags, str(path) if flags is PLAIN else ""), []).append(path)
    result = []
    for number, (key, paths) in enumerate(sorted(targets.items(), key=lambda item: -len(item[1]))):
        source = paths[0]
        if len(paths) > 1:
            source = Path(f"{stem}-{number}.cc")
            source.write_text("".join(f'#include "{path}"  // NOLINT\n' for path in paths))
        result.append((source, list(key[:-1])))
    return result


def tidy(job: Job) -> bool:
    command = ["clang-tidy-22", "--quiet", f"--config-file={CONFIG}", str(job[0]), "--", *job[1]]
    command.append("-Wno-unknown-warning-option")
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    known = flags_by_file(build)
    paths = [Path(name).resolve() for name in sys.argv[2:]]
    audited = [path for path in paths if path not in known and path.parent.match("test/audit")]
    jobs = [(path, flags) for path in paths if path not in audited for flags in known.get(path, [PLAIN])]
    jobs = merged(jobs, build / "tidy") + [(path, ["-DUPSHOT_AUDIT", *PLAIN]) for path in audited]
    # Code that only another platform compiles.
    windows = ["--target=x86_64-w64-mingw32", *PLAIN, "-Itest", "-idirafter", "/usr/include"]
    ported = [path for path in paths if any(map(path.parent.match, ["lib/port", "lib/trace", "test/ports"]))]
    jobs += merged([(path, windows) for path in ported], build / "tidy-windows")
    jobs += [(path, ["-stdlib=libc++", *PLAIN]) for path in ported if "_LIBCPP_" in path.read_text()]
    jobs += [(path, ["-DUPSHOT_HAVE_ABSEIL", *PLAIN]) for path in ported if "_ABSEIL" in path.read_text()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = list(pool.map(tidy, jobs))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
