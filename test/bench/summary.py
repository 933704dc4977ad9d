"""Runs the benchmark, measures what each library costs the compiler, and prints one Markdown table.

Usage: summary.py BUILD_DIRECTORY
"""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
Table = dict[str, dict[str, float]]

# A function as everyday code has them: a check, an error of its own, and two that it passes up.
FUNCTION = """
Outcome step{n}(const std::string& model, int size, Outcome (*next)(int)) {{
  REQUIRE_SAME(size, {n}, model);
  {{ TAKE(unused, next({n})); }}
  TAKE_IN_STAGE(length, next(size), {n});
  if (length > 1000 + {n}) return FAIL_FORMATTED(model, length, 1000 + {n});
  return length;
}}
auto* const keep{n} [[gnu::used]] = step{n};
"""
HEADERS = "#include <string>\n#include WITH\n"
BUILDS = {"-O2": ["-O2"], "-O0": ["-O0", "-g"]}


def add_times(program: Path, table: Table) -> None:
    options = ["repetitions=40", "min_time=0.01", "enable_random_interleaving=true", "format=json"]
    output = subprocess.check_output([program, *("--benchmark_" + option for option in options)])
    for run in json.loads(output)["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            row, library = run["name"].split("/")[:2]
            cells = table[row + ", ns"]
            cells[library] = min(run["cpu_time"], cells.get(library, float("inf")))


def compile_seconds(compiler: list[str], source: str, *flags: str) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run([*compiler, *flags, "-w", "-x", "c++", "-"], input=source, text=True, check=True)
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def cost_of_functions(compiler: list[str], count: int, flags: list[str]) -> tuple[int, float]:
    """The bytes of their code and data, and the seconds that they take to compile."""
    source = HEADERS + "".join(FUNCTION.format(n=n) for n in range(count))
    with tempfile.NamedTemporaryFile() as target:
        seconds = compile_seconds(compiler, source, *flags, "-c", "-o", target.name)
        text, data = subprocess.check_output(["size", target.name], text=True).splitlines()[1].split()[:2]
    return int(text) + int(data), seconds


def add_build_costs(build: Path, table: Table) -> None:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if not entry["file"].endswith("bench/rows.cc"):
            continue
        words = [word for word in shlex.split(entry["command"]) if word != "ccache"]
        library = next(word.split('"')[1] for word in words if word.startswith("-DLIBRARY="))
        compiler = [words[0], f"-I{HERE}", f"-I{HERE.parent.parent / 'include'}"]
        compiler += [word for word in words if word.startswith(("-D", "-O", "-std", "-isystem"))]
        for level, flags in BUILDS.items():
            few, many = (cost_of_functions(compiler, count, flags) for count in (10, 100))
            table[f"code for one function at {level}, bytes"][library] = (many[0] - few[0]) / 90
            table[f"compiling a file of 100 at {level}, ms"][library] = 1000 * many[1]
        seconds = compile_seconds(compiler, HEADERS, "-fsyntax-only")
        table["including the headers, ms"][library] = 1000 * seconds
        if library == "Upshot":
            seconds = compile_seconds(compiler, '#include "thirty_cases.cc"\n', "-c", "-o", "/dev/null")
            table["compiling 20 matches on 30 cases, ms"][library] = 1000 * seconds


def main() -> None:
    build = Path(sys.argv[1])
    table: Table = defaultdict(dict)
    add_times(build / "test" / "bench" / "bench", table)
    add_build_costs(build, table)
    libraries = ["Upshot", *sorted({library for cells in table.values() for library in cells} - {"Upshot"})]
    print("| Work | " + " | ".join(libraries) + " |\n|---|" + "--:|" * len(libraries))
    for row, cells in sorted(table.items(), key=lambda item: (not item[0].endswith("ns"), item[0])):
        figures = [f"{cells[library]:,.0f}" if library in cells else "" for library in libraries]
        print(f"| {row} | " + " | ".join(figures) + " |")


if __name__ == "__main__":
    main()
