"""What programs/trace_host.cc prints, and what it should."""

import collections
import re
import typing
from pathlib import Path


class Frame(typing.NamedTuple):
    function: str
    file: str
    line: str
    module: str
    offset: str


FIRST = {
    "capture": "app::capturing",
    "with": "app::adding",
    "promise": "app::promising",
    "enforce": "app::enforcing",
    "unwrap": "app::unwrapping",
    "origin": "app::failing",
    "typed": "app::typed",
    "plugin": "plugin::fail",
    "inlined": "app::outer",
}
SOURCES = [Path(__file__).parents[1] / f"compilers/programs/trace_{name}.cc" for name in ("host", "plugin")]
PLACES = {
    found[1]: (source.name, number)
    for source in SOURCES
    for number, line in enumerate(source.read_text().splitlines(), start=1)
    if (found := re.search(r"// line: (\w+)", line))
}


def read_traces(output: str) -> dict[str, list[Frame]]:
    traces = collections.defaultdict(list)
    for line in output.splitlines():
        way, *fields = line.split("|")
        traces[way].append(Frame(*fields))
    return traces
