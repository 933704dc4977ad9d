"""Lists the lines that compile unchanged on Upshot, and may behave differently."""

from __future__ import annotations

import re

from .reading import RESULT, STATUS, Match
from .source import Edit, Source

# What to say of a name of Abseil's that is still there after the move.
ADVICE = {
    "Status": "with a code that may be OK, Abseil gives success and upshot::Status an Internal error",
    "StatusBuilder": "write a factory, or context(); %v prints a bool, a real or an enum unlike a stream",
    "StatusCodeToString": "error_name(code) gives a view, of NotFoundError in place of NOT_FOUND",
    "ErrnoToStatus": "write upshot::from_errno(number, text), from upshot/interop/system.h",
    "BadStatusOrAccess": "value() aborts on Upshot, and value_or_throw() throws an upshot::Exception",
}
VIEW = r"(?:string_view|[Ss]pan<[^;]*>|char\s*\*)"


def check_value(source: Source, place: int, _: str) -> str:
    is_caught = any(source.before(each, r"\btry|_THROWS?\w*") for each in source.around(place))
    return ADVICE["BadStatusOrAccess"] * is_caught


def check_value_or(_: Source, place: int, owner: str) -> str:
    return "value_or() now gives a copy" * owner.endswith("&>")


def check_message(source: Source, place: int, _: str) -> str:
    operand = r"[\w.>()-]+"
    is_copied = source.at(place, r"[^)]*\)\s*(?:\.\s*substr\b|:)") or source.before(
        place, rf"(?:\?[^;]*\s:|\bauto[\s&]+\w+\s*=)\s*{operand}"
    )
    of_variable = source.before(place, r"(?<=\w)\.status\(\)")
    is_lasting = of_variable and source.type_before(of_variable.start()).startswith(RESULT)
    is_temporary = source.before(place, r"\)") and not is_lasting
    is_viewed = (
        source.before(place, rf"{VIEW}\s*\w+\s*[=({{]\s*{operand}")
        or (source.before(place, rf"\breturn\s+{operand}") and source.returned_at(place).endswith("view"))
        or source.at(place, r"[^)]*\)\.data\(\);")
    )
    words = "message() is now a string, and this makes a copy, of which a view would dangle"
    return words if is_copied or (is_temporary and is_viewed) else ""


# Each of these says what may differ for a call of that member at `place`, or else nothing.
CHECKS = {"value": check_value, "value_or": check_value_or, "message": check_message}


def check_default(source: Source, made: Match) -> list[Edit]:
    return source.note(made.start(), "check: until it is assigned, its code is Internal, and not Unknown")


def check_move(source: Source, moved: Match) -> list[Edit]:
    """Abseil gives an rvalue reference into the variable, and Upshot a new object."""
    declaration = source.declaration_of(moved["name"], moved.start())
    if not declaration or not re.match(f"{RESULT}|$", source.declared_type(declaration)):
        return []
    use = re.compile(rf"\*{moved['name']}\b|\b{moved['name']}(?:->|\.value\b)")
    is_used_later = use.search(source.code, moved.end(), source.scope_end(declaration.end()))
    if source.before(moved.start(), rf"{VIEW}\s*\w+\s*[=({{]") or is_used_later:
        source.note(moved.start(), "check: this now moves the value out at once, into a temporary")
    return []


def check_construction(source: Source, call: Match) -> list[Edit]:
    """A member's initialiser, or a call such as emplace(), may make a Status without naming it."""
    arguments = source.arguments(call.end() - 1)
    made = source.type_before(call.end() - 1 if call["member"] else call.start())
    is_member = made == STATUS and source.is_among_declarations(call.start())
    if len(arguments) == 2 and (is_member if call["member"] else STATUS in made + call[0]):
        if not made.startswith("std::") or re.search("(?i)code", source.code[slice(*arguments[0])]):
            source.note(call.start(), f"check: {ADVICE['Status']}; a literal is now a format")
    return []
