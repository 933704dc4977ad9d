"""The rewrites. Each rule gives the edits for one match, or none if it is not sure."""

from __future__ import annotations

import re
from typing import Callable, Optional

from .checks import ADVICE, CHECKS
from .reading import CHAIN, CODE, COMMENT, DECLARATION, STATUS, Match, Span, is_outcome, tight
from .source import Edit, Source

NAMES = {
    "StatusOr": "Result",
    "StatusCode": "Code",
    "IsOk": "testing::IsOk",
    "IsOkAndHolds": "testing::IsOkAndHolds",
    "StatusIs": "testing::HasCode",
}
MEMBERS = {"IgnoreError": "ignore", "ToString": "to_string", "Update": "update"}
GOES_FIRST = "check: the added text now goes before the message, and its pieces print as with %v"


def move_headers(source: Source, first: Match) -> list[Edit]:
    """Moves the includes in a run of directives that has no condition in it."""
    edits = []
    seen = set()
    abseils = r'#\s*include\s*([<"]absl/status/status(?:or|_builder|_macros|(_matchers))?\.h[>"])'
    for found in re.compile(abseils).finditer(source.text, first.start(), first.end()):
        header = "<upshot/testing/gtest.h>" if found[2] else "<upshot/upshot.h>"
        if source.code[found.start()] == "#":
            is_spare = header in seen and not source.at(found.end(), rf"[ \t]*{COMMENT}")
            edits.append(source.without_line(*found.span()) if is_spare else (*found.span(1), header))
            seen.add(header)
    return edits


def spell_out(names: dict[str, str]) -> Callable[[Source, Match], list[Edit]]:
    """Writes in full each name that a using-declaration brought in, so that the other rules see it."""

    def rule(source: Source, use: Match) -> list[Edit]:
        whole = None if use[0] in source.declarations else names.get(use[0])
        return [(*use.span(), "HasCode" if use[0] == "StatusIs" else whole)] if whole else []

    return rule


def drop_using(source: Source, using: Match) -> list[Edit]:
    if using["name"] == "StatusIs":
        return []
    if source.is_header:
        source.note(using.start(), "check: pass this namespace as a --prefix, if other code names it")
    return [source.without_line(*using.span())]


def move_name(_: Source, old: Match) -> list[Edit]:
    new = "Code::" + old["code"] if old["code"] else NAMES[old["name"]]
    return [(*old.span("whole"), "upshot::" + new)]


def as_text(source: Source, start: int, end: int) -> list[Edit]:
    """Keeps a message from being read as a format. That is how Upshot reads any constant array."""
    is_literal = re.fullmatch(r'(?:"~*"\s*)+', source.code[start:end])
    is_safe = not re.search(r"%|\\[0-7xuU]", source.text[start:end]) if is_literal else None
    is_call = re.fullmatch(r"(?:\w+::)+\w+\(\)|.*(?:\.|->)\w+\(\)", tight(source.flat(start, end)))
    is_sum = re.fullmatch(r"[^?]*\+[^?]*", source.flat(start, end))
    return [] if is_safe or is_call or is_sum else [(start, start, '"%s", ')]


def move_factory(source: Source, call: Match) -> list[Edit]:
    arguments = source.arguments(call.end() - 1)
    if len(arguments) > 1:
        return []
    text = as_text(source, *arguments[0]) if arguments else [(call.end(), call.end(), '""')]
    return [(*call.span("whole"), "upshot::" + call["code"]), *text]


def move_predicate(source: Source, call: Match) -> list[Edit]:
    start, end = call.end(), source.end_of(call.end() - 1)
    test = f".code() == upshot::Code::{call['code']}"
    head, tail = ("", test) if re.fullmatch(CHAIN, tight(source.flat(start, end))) else ("(", ")" + test)
    if not (source.before(call.start(), r"\b(?:if|while)\s*\(") and source.at(end, r"\)\s*\)")):
        head, tail = "(" + head, tail + ")"
    return [(call.start(), start, head), (end, end + 1, tail)]


def constructor_arguments(source: Source, status: Match) -> list[Span]:
    """The arguments after the name of Status, unless the brackets there hold parameters or a body."""
    opening = source.at(status.end(), r"\s*(?P<name>\w+\s*(?:=\s*(?=\{))?)?(?P<bracket>[({])")
    if not opening:
        return []
    inside = source.flat(opening.end(), source.end_of(opening.end() - 1))
    if opening["bracket"] == "{":
        is_function = ";" in inside
    elif opening["name"]:
        has_text = re.fullmatch('[^=]*"[^=]*', inside)
        is_function = source.is_among_declarations(status.start()) and not has_text
    else:
        is_function = bool(source.before(status.start(), r"\w<|\busing\s+\w+\s*=|\bMOCK_\w+\(\w+,"))
    return [] if is_function else source.arguments(opening.end() - 1)


def move_status(source: Source, status: Match) -> list[Edit]:
    """Moves the name Status, and the arguments of its constructor. An alias has no name to move."""
    rename = [(*status.span("whole"), STATUS)] if status.groupdict().get("whole") else []
    arguments = constructor_arguments(source, status)
    if len(arguments) < 2 or (status[0] == "return" and source.returned_at(status.start()) != STATUS):
        return rename
    if len(arguments) > 2:
        return []
    code = tight(source.flat(*arguments[0]))
    of = re.fullmatch(r"(.+?)(?:\.status\(\))?\.code\(\)", code)
    guard = of and rf"[(;]\s*!{re.escape(of[1])}\.ok\(\)\)\s*\{{?\s*return"
    has_failed = guard and source.before(status.start(), guard)
    if re.fullmatch(rf"[\w:]*StatusCode::k{CODE}", code) or (rename and has_failed):
        return rename + as_text(source, *arguments[1])
    is_listed = rename or code.startswith("upshot::")
    return [] if is_listed else source.note(status.start(), "check: " + ADVICE["Status"])


def format_of(source: Source, start: int, end: int, exactly: bool) -> Optional[str]:
    """The format and its arguments for some << pieces. `exactly` refuses one that %v may print otherwise."""
    text, arguments, calls = "", "", 0
    for piece in source.split(start, end, "<<"):
        written, code = source.text[slice(*piece)], tight(source.flat(*piece))
        if re.fullmatch(r'(?:"~*")+', code) and not re.search(r"\\[0-7xuU\r\n]", written):
            for literal in re.compile('"(~*)"').finditer(source.code, *piece):
                text += source.text[slice(*literal.span(1))].replace("%", "%%")
            continue
        is_plain = re.fullmatch(r"\d+|'~+'|[\w.]+\.(?:size|length|message)\(\)", code) or re.fullmatch(
            r"int|long|unsigned|char\*|(?:\w+::)?(?:size_t|u?int(?:16|32|64)_t|string|string_view)",
            source.type_of(*piece),
        )
        # Arguments are evaluated in any order, so at most one may have an effect.
        calls += "(" in code and not code.endswith((".size()", ".length()", ".message()"))
        is_manipulator = re.fullmatch(r"std::(?:\w+|set\w+\(\))", code)
        is_value = re.fullmatch(rf"[*&!-]?{CHAIN}(?:[-+*/%]{CHAIN})*", code)
        if not (is_plain or (is_value and not exactly)) or is_manipulator or calls > 1:
            return None
        text, arguments = text + "%v", f"{arguments}, {written}"
    return f'"{text}"{arguments}'


def move_builder(source: Source, builder: Match) -> list[Edit]:
    start, closing = builder.end(), source.end_of(builder.end() - 1)
    end = source.statement_end(closing + 1)
    subject = tight(source.flat(start, closing))
    code = re.fullmatch(f"upshot::Code::({CODE})", subject)
    pieces = format_of(source, closing + 1, end, exactly=bool(code))
    returned = source.returned_at(builder.start())
    if not (pieces and source.at(closing, r"\)\s*(?:<<|;)") and is_outcome(returned)):
        return []
    if code:
        return [(builder.start("whole"), end, f"upshot::{code[1]}({pieces})")]
    if source.type_of(start, closing) != STATUS:
        return []
    context = "" if pieces == '""' else f".context({pieces})"
    if context:
        source.note(builder.start(), GOES_FIRST)
    return [(builder.start("whole"), start, ""), (closing, end, context + ".with_hop()")]


def move_macro(source: Source, macro: Match) -> list[Edit]:
    rename = (*macro.span("whole"), "UPSHOT_" + macro["name"])
    closing = source.end_of(macro.end() - 1)
    arguments = source.arguments(macro.end() - 1)
    if macro["name"] == "ASSIGN_OR_RETURN" and len(arguments) == 3:
        start, end = arguments[2]
        pieces = format_of(source, start + 1, end, exactly=False) if source.at(start, r"_\s*<<") else None
        if not pieces:
            return []
        source.note(macro.start(), GOES_FIRST)
        return [(*rename[:2], rename[2] + "_WITH"), (start, end, pieces)]
    if macro["name"] == "RETURN_IF_ERROR" and source.at(closing, r"\)\s*<<"):
        source.note(macro.start(), GOES_FIRST)
    return [] if source.at(closing, r"\)\s*\.") else [rename]


def move_member(source: Source, call: Match) -> list[Edit]:
    name, owner = call["name"], source.type_of_owner(call.start(), call["access"])
    if owner and not is_outcome(owner):
        return []
    if name == "IgnoreError" or (name in MEMBERS and owner and not (name == "ToString" and call["first"])):
        if name == "ToString":
            source.note(call.start(), "check: to_string() says NotFoundError where Abseil says NOT_FOUND")
        return [(*call.span("name"), MEMBERS[name])]
    if name in CHECKS:
        words = CHECKS[name](source, call.start(), owner)
        return source.note(call.start(), "check: " + words) if words else []
    if owner or re.search("upshot|absl::Status", source.code):
        advice = {"raw_code": ": write code()"}.get(name, ": see attach() and as()" * ("Payload" in name))
        source.note(call.start(), f"left: {name}" + (advice if owner else ", if that is of a status"))
    return []


def move_early_return(source: Source, keyword: Match) -> list[Edit]:
    closing = source.end_of(keyword.end() - 1)
    *init, condition = source.split(keyword.end(), closing, ";") or [(0, 0)]
    tested = re.fullmatch(
        r"(ABSL_PREDICT_FALSE\()?!(?P<name>\w+(?:(?:\.|->)\w+)*)(?:\.status\(\))?\.ok\(\)(?(1)\))",
        tight(source.code[slice(*condition)]),
    )
    body = source.at(closing, r"\)\s*(?P<brace>\{\s*)?(?P<co>co_)?return\b(?P<value>[^;]*);(?(brace)\s*\})")
    if not tested or not body:
        return []
    name = re.escape(tested["name"])
    value = re.compile(
        rf"\s*(?:std::move\({name}\)|{name})(?:\.status\(\))?(?:\.context\((.*)\)(?=\.with_hop))?"
        r"(?:\.with_hop\(\))?\s*"
    ).fullmatch(source.code, *body.span("value"))
    returned = source.returned_at(keyword.start())
    if body["co"]:
        returned = re.sub(r"^[\w:]+<(.*)>$", r"\1", returned) if "<" in returned else ""
    macro = f"UPSHOT_{'CO_' if body['co'] else ''}RETURN_IF_ERROR"
    operand = source.type_before(source.code.index(tested["name"], condition[0]) + len(tested["name"]))
    if not value or any(each and not is_outcome(each) for each in (returned, operand)):
        return []
    declared = DECLARATION.search(source.code, *init[0]) if init else None
    if not returned:
        return source.note(keyword.start(), "left: an early return, in a function of unknown type")
    if source.at(body.end(), r"(?:\s|#[^;]*;)*else\b"):
        return source.note(keyword.start(), "left: an early return with an else")
    if not operand and re.search("<.*Status", returned):
        return source.note(keyword.start(), "left: an early return of what may be the value")
    if not init:
        context = value[1] and source.text[slice(*value.span(1))]
        call = f"_WITH({tested['name']}, {context});" if context else f"({tested['name']});"
        return [(keyword.start(), body.end(), macro + call)]
    if value[1] or not declared or (declared["name"], declared["next"]) != (tested["name"], "="):
        return source.note(keyword.start(), "left: an early return after an initialiser")
    start = source.split(declared.end("next"), init[0][1], ";")[0][0]
    return [(keyword.start(), start, macro + "("), (init[0][1], body.end(), ");")]


def move_success(source: Source, call: Match) -> list[Edit]:
    """Ok() reads best, but has a type of its own. With Status(), a variable could parse as a function."""
    is_returned = source.before(call.start(), r"\breturn") and source.at(call.end(), r"\s*;")
    fits = is_returned and source.returned_at(call.start()) == STATUS
    return [(call.start("whole"), call.end(), "upshot::Ok()" if fits else STATUS + "{}")]
