"""Reads C++ without compiling it: its brackets, and the types of its functions and variables.

The rules search a copy of the text, of the same length, in which nothing can mislead them. A comment has
become form feeds, which count as space. The inside of a literal has become tildes, and the newline that ends
a directive has become a semicolon.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property, reduce
from typing import Iterator, Optional

Span = tuple[int, int]
Match = re.Match[str]

CODE = (
    "(?:Cancelled|Unknown|InvalidArgument|DeadlineExceeded|NotFound|AlreadyExists|PermissionDenied|Aborted"
    "|ResourceExhausted|FailedPrecondition|OutOfRange|Unimplemented|Internal|Unavailable|DataLoss"
    "|Unauthenticated)"
)
STATUS = "upshot::Status"
RESULT = "upshot::Result<"
COMMENT = "\f"
TOKEN = re.compile(
    r"""(?P<comment>//(?:\\\r\n|\\[\r\n]|[^\r\n])*|/\*.*?\*/)"""
    r"""|(?P<space>\\\r\n|\\[\r\n]|\[\[\w+\]\]|^\xef\xbb\xbf)"""
    r"""|(?:u8|[uUL])?R(?P<raw>"(?P<mark>[^\s()]*)\(.*?\)(?P=mark)")"""
    r"""|(?P<quoted>"(?:\\\r\n|\\.|[^"\\\r\n])*"|'(?:\\.|[^'\\\r\n])+')|\d(?:'?\w|\.)*|\w+""",
    re.DOTALL,
)
ANGLES = reduce(lambda inner, _: rf"<(?:[^<>;{{}}]|{inner})*>", range(5), "<[^<>;{}]*>")
TYPE = rf"(?:::)?\w+(?:::\w+|{ANGLES})*"
DECLARATION = re.compile(
    r"(?<![\w.:])(?!(?:return|else|do|new|delete|case|throw|goto|co_\w+|and|or|not|using|define)\b)"
    rf"(?P<type>{TYPE})(?:\s+const\b)?(?P<marks>[\s&*]+)(?:\w+::)*(?P<name>\w+)"
    r"(?=\s*(?P<next>[=;,(){\[]|:(?!:)))"
)
# These match a tight() text. CHAIN is an expression with no operator outside its brackets.
CHAIN = rf"{TYPE}(?:(?:\.|->)\w+|\(\)|\[\]|\{{\}})*"
STATEMENT_HEAD = r"(?:^|:|\b(?:else|do|(?<!\))try)|\b(?:if|for|while|switch|catch|constexpr)\(\))$"
TRAILING_TYPE = rf"\)(?:[\w &]|\(\))*->({TYPE})(?: ?override| ?final)*$"
LEADING_TYPE = (
    rf"(?<![\w<,])(?<!::)({TYPE})(?: |(?<=>))(?:\w+(?:{ANGLES})?::)*(?:\w+|operator\(\))\(\)(?:[\w &]|\(\))*$"
)


def masked(text: str) -> str:
    def mask(token: Match) -> str:
        kind = token.lastgroup
        if kind in ("raw", "quoted"):
            opening = token[0][: token.start(kind) - token.start() + 1]
            return opening.ljust(len(token[0]) - 1, "~") + token[0][-1]
        return {"comment": COMMENT, "space": " "}[kind] * len(token[0]) if kind else token[0]

    return re.sub(r"((?:^|(?<=[\r\n]))[ \t\f]*#[^\r\n]*)[\r\n]", r"\1;", TOKEN.sub(mask, text))


def tight(code: str) -> str:
    """The code with no space but a single one between two words."""
    return re.sub(r"(?<!\w) | (?!\w)", "", " ".join(re.sub(r"(?<![\w>])::(?=upshot)", " ", code).split()))


class Code:
    """What can be told about one version of a file without compiling it. An unknown type is empty."""

    def __init__(self, text: str, project: dict[str, str]) -> None:
        self.text = text
        self.code = masked(text)
        self.project = project
        self.partner: dict[int, int] = {}
        # For each bracket, its place, and the innermost bracket that is open just after it.
        self.brackets = [(-1, -1)]
        opened = [-1]
        self.is_balanced = True
        for bracket in re.finditer(r"[][(){}]", self.code):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif len(opened) > 1 and self.code[opened[-1]] + bracket[0] in "()[]{}":
                self.partner[bracket.start()] = opened[-1]
                self.partner[opened.pop()] = bracket.start()
            else:
                self.is_balanced = False
            self.brackets.append((bracket.start(), opened[-1]))
        self.is_balanced &= len(opened) == 1

    def at(self, place: int, pattern: str) -> Optional[Match]:
        return re.compile(pattern).match(self.code, place)

    def before(self, place: int, pattern: str) -> Optional[Match]:
        return re.compile(rf"(?:{pattern})\s*$").search(self.code, max(place - 300, 0), place)

    def end_of(self, opening: int) -> int:
        return self.partner.get(opening, len(self.code))

    def around(self, place: int) -> Iterator[int]:
        """The opening brackets around a place, from the innermost."""
        while (place := self.brackets[bisect_right(self.brackets, (place, -2)) - 1][1]) >= 0:
            yield place

    def flat(self, start: int, end: int) -> str:
        """The code, with the inside of each pair of brackets blank."""
        flat = ""
        while opening := re.compile(r"[\[({]").search(self.code, start, end):
            closing = min(self.end_of(opening.start()), end)
            flat += self.code[start:opening.end()].ljust(closing - start)
            start = closing
        return flat + self.code[start:end]

    def split(self, start: int, end: int, separator: str) -> list[Span]:
        """The parts between separators that are outside brackets, without the space around them."""
        parts = []
        for part in self.flat(start, end).split(separator):
            parts.append((start + len(part) - len(part.lstrip()), start + len(part.rstrip())))
            start += len(part) + len(separator)
        return [part for part in parts if part[0] < part[1]]

    def arguments(self, opening: int) -> list[Span]:
        return self.split(opening + 1, self.end_of(opening), ",")

    def statement_end(self, place: int) -> int:
        while mark := re.compile(r"[][(){};]").search(self.code, place):
            if mark[0] not in "([{":
                return mark.start()
            place = self.end_of(mark.start()) + 1
        return len(self.code)

    def head_of(self, opening: int) -> str:
        """What stands before a brace in its statement, such as a signature. Any other bracket gives "("."""
        if self.code[opening] != "{":
            return "("
        start = opening
        while start > 0 and self.code[start - 1] not in ";{}([":
            start = self.partner.get(start - 1, start - 1)
        return tight(self.flat(start, opening))

    def is_among_declarations(self, place: int) -> bool:
        """Whether a place is directly in a namespace or a class, and not in a function or its parameters."""
        opening = next(self.around(place), None)
        scope = r"\b(?:namespace|class|struct|union|extern)\b[^()]*$"
        return opening is None or bool(re.search(scope, self.head_of(opening)))

    def plain_type(self, written: str) -> str:
        name = re.sub(r"^\w+\b(?!:)", lambda own: self.project.get("using " + own[0], own[0]), tight(written))
        return "" if re.fullmatch(r"auto|(?:(?!upshot::).*::)?StatusOr<.*|Status", name) else name

    def returned_at(self, place: int) -> str:
        """The return type of the function around a place."""
        if self.is_balanced and not self.before(place, r"#\s*define\b[^\r\n]*"):
            for opening in self.around(place):
                head = self.head_of(opening)
                if not re.search(STATEMENT_HEAD, head):
                    found = re.search(TRAILING_TYPE, head) or re.search(LEADING_TYPE, head)
                    return self.plain_type(found[1]) if found else ""
        return ""

    @cached_property
    def declarations(self) -> dict[str, list[tuple[int, Match]]]:
        """For each name, its declarations and where they end, in order."""
        by_name = defaultdict(list)
        for declaration in DECLARATION.finditer(self.code):
            by_name[declaration["name"]].append((declaration.end(), declaration))
        return by_name

    def scope_end(self, place: int) -> int:
        """Where a name that is declared here ends. One in parentheses lasts for the body after them."""
        opening = next(self.around(place), -1)
        body = self.at(self.end_of(opening), r"\)[^;{]*")
        return self.end_of(opening) if not body else self.partner.get(body.end(), body.end())

    def declaration_of(self, name: str, place: int) -> Optional[Match]:
        """The nearest one in scope. A name does not count as declared within its own statement."""
        known = self.declarations.get(name, [])
        for end, declaration in reversed(known[: bisect_right(known, (place,))]):
            if place <= self.scope_end(end) and self.statement_end(end) < place:
                return declaration
        return None

    def declared_type(self, declaration: Match) -> str:
        if declaration["type"] == "auto" and declaration["next"] == "=":
            return self.type_of(declaration.end("next"), self.statement_end(declaration.end()))
        name = self.plain_type(declaration["type"])
        return name and name + "*" * declaration["marks"].count("*")

    def type_of(self, start: int, end: int) -> str:
        return self.type_before(end) if re.fullmatch(CHAIN, tight(self.flat(start, end))) else ""

    def type_before(self, place: int) -> str:
        """The type of the name or call that ends here."""
        bracket = self.before(place, r"[)}]")
        opening = self.partner.get(bracket.start(), 0) if bracket else place
        link = self.before(opening, r"(?:(?P<access>\.|->)\s*)?(?<![\w:])(?P<name>[\w:]+)")
        if not link:
            return ""
        name = tight(link["name"])
        if bracket and name == "std::move":
            return self.type_of(opening + 1, bracket.start())
        if bracket and link["access"] and name == "status":
            owner = self.type_of_owner(link.start(), link["access"])
            return STATUS if not owner or owner.startswith(RESULT) else ""
        if bracket and re.fullmatch(f"upshot::(?:Status|{CODE})", name):
            return STATUS
        if not bracket and not link["access"] and (declaration := self.declaration_of(name, place)):
            binding = re.compile(rf"\bauto[\s&]*\[[^]]*\b{name}\b")
            is_hidden = binding.search(self.code, declaration.end(), place)
            return "" if is_hidden else self.declared_type(declaration)
        return self.project.get(name.rpartition(":")[2] + ("()" if bracket else ""), "")

    def type_of_owner(self, place: int, access: str) -> str:
        """The type whose member follows the . or -> that is here."""
        name = self.type_before(place)
        if access == "." or name.endswith("*"):
            return name.rstrip("*")
        return "" if not name or re.search("<.*upshot::", name) else "a value"


def is_outcome(name: str) -> bool:
    return name == STATUS or name.startswith(RESULT)
