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

SITE = """
Outcome site{n}(const std::string& model, Outcome (*step)(int)) {{
  TAKE(length, step({n}));
  if (length > 1000 + {n}) return FAIL_FORMATTED(model, length, 1000 + {n});
  return length;
}}
auto* const keep{n} [[gnu::used]] = site{n};
"""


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

    return min(once() for _ in range(5))


def code_bytes(compiler: list[str], sites: int) -> int:
    source = "#include <string>\n#include WITH\n" + "".join(SITE.format(n=n) for n in range(sites))
    with tempfile.NamedTemporaryFile() as target:
        command = [*compiler, "-w", "-c", "-x", "c++", "-", "-o", target.name]
        subprocess.run(command, input=source, text=True, check=True)
        text, data = subprocess.check_output(["size", target.name], text=True).splitlines()[1].split()[:2]
    return int(text) + int(data)


def add_build_costs(build: Path, table: Table) -> None:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if not entry["file"].endswith("bench/rows.cc"):
            continue
        words = [word for word in shlex.split(entry["command"]) if word != "ccache"]
        library = next(word.split('"')[1] for word in words if word.startswith("-DLIBRARY="))
        compiler = [words[0], f"-I{HERE}", f"-I{HERE.parent.parent / 'include'}"]
        compiler += [word for word in words if word.startswith(("-D", "-O", "-std", "-isystem"))]
        table["code for one call site, bytes"][library] = (
            code_bytes(compiler, 60) - code_bytes(compiler, 20)
        ) / 40
        seconds = compile_seconds(compiler, "#include <string>\n#include WITH\n", "-fsyntax-only")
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
