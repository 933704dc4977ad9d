"""A file that is being moved: its edits, the lines to list, and saving it."""

from __future__ import annotations

import difflib
import os
import re
import shutil
import sys
import tempfile
from bisect import bisect_right
from itertools import accumulate
from typing import Callable

from .reading import COMMENT, Code, Match

Edit = tuple[int, int, str]  # The start and end of a text, and what takes its place.


class Source(Code):
    def __init__(self, path: str, project: dict[str, str]) -> None:
        with open(path, encoding="latin-1", newline="") as file:  # Each byte is one character.
            super().__init__(file.read(), project)
        if "\0" in self.text:
            raise ValueError(f"{path} has NUL bytes: if it is UTF-16, save it as UTF-8 first")
        self.path = path
        self.is_header = not re.search(r"\.(?:cc?|cpp|cxx|cu|mm)$", path)
        self.original = self.text
        self.notes: list[tuple[int, str]] = []

    def note(self, place: int, words: str) -> list[Edit]:
        self.notes.append((place, words))
        return []

    def listing(self) -> list[str]:
        breaks = [found.end() for found in re.finditer(r"\r\n?|\n", self.text)]
        lines = {(bisect_right(breaks, place) + 1, words) for place, words in self.notes}
        return [f"{self.path}:{line}: {words}" for line, words in sorted(lines)]

    def apply(self, pattern: str, rule: Callable[[Source, Match], list[Edit]]) -> None:
        """Makes the edits that the rule gives for each match, unless they would drop a comment."""
        edits: list[Edit] = []
        for match in re.finditer(pattern, self.code):
            known = len(self.notes)
            wanted = rule(self, match)
            if any(COMMENT in self.code[start:end] for start, end, _ in wanted):
                self.notes[known:] = [(match.start(), "left: moving this would drop a comment")]
            else:
                edits += wanted
        if not edits:
            return
        edits.sort()
        ends = [0] + [end for _, end, _ in edits]
        growth = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
        self.notes = [(place + growth[bisect_right(ends, place) - 1], words) for place, words in self.notes]
        parts = [self.text[done:start] + new for done, (start, _, new) in zip(ends, edits)]
        vars(self).pop("declarations", None)
        super().__init__("".join(parts) + self.text[ends[-1]:], self.project)

    def without_line(self, start: int, end: int) -> Edit:
        """Removes a span, and its line if that has nothing else."""
        line = max(self.text.rfind("\n", 0, start), self.text.rfind("\r", 0, start)) + 1
        rest = re.compile(r"[ \t]*(\r\n?|\n)").match(self.text, end)
        return (line, rest.end(), "") if rest and not self.text[line:start].strip() else (start, end, "")

    def print_diff(self) -> None:
        before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (self.original, self.text))
        name = os.fsencode(self.path).decode("latin-1")
        for line in difflib.unified_diff(before, after, name, name):
            ending = "" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            sys.stdout.buffer.write((line + ending).encode("latin-1"))

    def save(self) -> None:
        """Replaces the file in one step, so that a full disk loses nothing."""
        path = os.path.realpath(self.path)
        with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as folder:
            with open(os.path.join(folder, "moved"), "w", encoding="latin-1", newline="") as moved:
                moved.write(self.text)
            shutil.copymode(path, moved.name)
            os.replace(moved.name, path)
