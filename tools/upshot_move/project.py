"""Applies the rules to all of a project's files, with what it learns from each about the others."""

from __future__ import annotations

import re
from collections import defaultdict

from . import checks, rules
from .reading import ANGLES, CODE, RESULT, STATUS, tight
from .source import Source


def learn_aliases(sources: list[Source], project: dict[str, str], prefix: str) -> list[str]:
    """Notes the project's own names for the two types, and returns those of Status."""
    scope = rf"(?:::)?(?:upshot::|{prefix})"
    forms = {
        rf"using\s+(\w+)\s*=\s*{scope}(?:StatusOr|Result)\s*<": "",
        rf"template\s*<[^;]*?using\s+(\w+)\s*=\s*{scope}(?:StatusOr|Result)<\w+>;": RESULT[:-1],
        rf"using\s+(\w+)\s*=\s*{scope}Status\s*;": STATUS,
        rf"typedef\s+{scope}Status\s+(\w+)\s*;": STATUS,
        rf"using\s+{scope}(Status)\s*;": STATUS,
    }
    code = ";".join(source.code for source in sources)
    found = {name: meant for form, meant in forms.items() for name in re.findall(form, code)}
    project.update(("using " + name, meant) for name, meant in found.items())
    return [name for name, meant in found.items() if meant == STATUS]


def learn_types(sources: list[Source], project: dict[str, str]) -> None:
    """Notes the type of each function, member and global on which all the declarations of its name agree."""
    types = defaultdict(set)
    for source in sources:
        for name, declarations in source.declarations.items():
            for _, each in declarations:
                if source.is_among_declarations(each.start()):
                    types[name + "()" * (each["next"] == "(")].add(source.declared_type(each))
    project.update((name, found.pop()) for name, found in types.items() if len(found) == 1)


def move(sources: list[Source], project: dict[str, str], prefixes: list[str]) -> None:
    # Code inside a namespace may leave out the first parts of its name.
    endings = {"::".join(parts[n:]) for parts in (p.split("::") for p in prefixes) for n in range(len(parts))}
    prefix = "(?:" + "|".join(sorted(endings)) + ")::"

    def named(name: str) -> str:
        return rf"(?<![\w:])(?:::)?(?P<whole>{prefix}(?P<name>{name}))\b"

    aliases = "|".join([r"return(?=\s*\{)", *learn_aliases(sources, project, prefix)])
    changing = rf"Status(?:Or|Code|Is|Builder)|OkStatus|{CODE}Error|Is{CODE}"
    using = rf"\busing\s+{named(changing)}\s*;"
    unset = named("StatusOr") + rf"{ANGLES}(?:\s+\w+\s*;|\s*\w*\{{\}}|\(\)(?!>))"
    brought = [{found["name"]: found["whole"] for found in re.finditer(using, each.code)} for each in sources]
    shared = dict(item for each, own in zip(sources, brought) if each.is_header for item in own.items())
    for source, own in zip(sources, brought):
        source.apply(r"(?s)#\s*include(?:(?!#\s*(?:if|el|endif)).)*", rules.move_headers)
        source.apply(rf"(?<![\w.:])(?<!->)(?:{changing})\b", rules.spell_out(shared | own))
        source.apply(using, rules.drop_using)
        source.apply(unset, checks.check_default)
        source.apply(named(f"(?P<code>{CODE})Error") + r"\s*\(", rules.move_factory)
        source.apply(named(f"Is(?P<code>{CODE})") + r"\s*\(", rules.move_predicate)
        source.apply(named("Status"), rules.move_status)
        source.apply(rf"(?<![\w:])(?:{aliases})\b", rules.move_status)
        source.apply(named(f"StatusCode::k(?P<code>Ok|{CODE})|" + "|".join(rules.NAMES)), rules.move_name)
        source.apply(named("OkStatus") + r"\s*\(\s*\)", rules.move_success)

    # The rules from here on need to know types, which now have Upshot's names in every file.
    learn_types(sources, project)
    macros = r"\b(?P<whole>ABSL_(?P<name>RETURN_IF_ERROR|ASSIGN_OR_RETURN|EXPECT_OK|ASSERT_OK))\s*\("
    members = "|".join([*rules.MEMBERS, *checks.CHECKS, "raw_code|(?:Set|Get|Erase|ForEach)Payload"])
    calls = rf"(?P<access>\.|->)\s*(?P<name>{members})\s*\((?=\s*(?P<first>[^\s)]?))"
    makers = rf"(?:(?P<member>[:,]\s+\w+)|\.emplace(?:_back)?|\bmake_\w+<{STATUS}>)[({{]"
    others = r"\bnamespace\s+(?:\w+\s*=\s*)?absl(?:_testing)?\b|\busing\s+(?:enum|\w+\s*=)\s*upshot::Code\b"
    for source in sources:
        source.apply(r"\breturn\s+" + named("StatusBuilder") + r"\s*\(", rules.move_builder)
        source.apply(macros, rules.move_macro)
        source.apply(calls, rules.move_member)
        source.apply(r"\bif\s*\(", rules.move_early_return)
        source.apply(r"(\*)?std::move\((?P<name>\w+)\)(?(1)|\.value\(\))", checks.check_move)
        source.apply(makers, checks.check_construction)
        # Whatever is still Abseil's, a rule has left.
        for left in re.finditer(named(rf"\w*Status\w*|{CODE}Error|Is{CODE}"), source.code):
            advice = checks.ADVICE.get(left["name"])
            source.note(left.start(), f"left: {left['whole']}" + (f": {advice}" if advice else ""))
        for left in re.finditer(f"{macros}|{others}", source.code):
            source.note(left.start(), "left: " + (left["whole"] or tight(left[0])))
