"""Shows Upshot's Status, Result and OneOf in gdb, and adds the command upshot-break.

    (gdb) source upshot_gdb.py
    (gdb) print status
    $1 = NotFoundError: loading a.npy: no tensor x (model.cc:12)
"""

import os
import re
import sys
from typing import Iterator, Optional

import gdb
import gdb.printing

# gdb's `source` does not look for modules beside the script.
DIRECTORY = os.path.dirname(os.path.realpath(__file__))
if DIRECTORY not in sys.path:
    sys.path.append(DIRECTORY)

import upshot_break  # noqa: E402, F401
from upshot_record import describe, fields_of  # noqa: E402


def alternative(variant: gdb.Value) -> gdb.Value:
    index, storage = int(variant["index"]), variant["storage"]
    while index >= 8:
        index, storage = index - 8, storage["tail"]
    return storage["abcdefgh"[index]]


class Printer:
    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


class ParentPrinter(Printer):
    """A heading, and values that gdb shows in its usual way."""

    def __init__(self, heading: str, children: dict[str, gdb.Value]) -> None:
        super().__init__(heading)
        self._children = children

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        return iter(self._children.items())


def success_printer(box: gdb.Value) -> Printer:
    name = box.type.strip_typedefs().name or ""
    if name.startswith("upshot::internal::v2::Reference<"):
        return ParentPrinter("OK", {"value": box["pointer"].dereference()})
    return Printer("OK") if name == "upshot::internal::v2::Unit" else ParentPrinter("OK", {"value": box})


def case_printer(error: gdb.Value) -> Printer:
    return ParentPrinter(str(error.type.strip_typedefs().unqualified()), fields_of(error))


def result_printer(result: gdb.Value) -> Printer:
    held = result["held_"]
    members = held.type.strip_typedefs().keys()
    if "variant" in members:
        printer = success_printer if int(held["variant"]["index"]) == 0 else case_printer
        return printer(alternative(held["variant"]))
    text = describe(held["status"])
    return success_printer(held["box"]) if text == "OK" and members != ["status"] else Printer(text)


class Printers(gdb.printing.PrettyPrinter):  # type: ignore[misc]
    def __call__(self, value: gdb.Value) -> Optional[Printer]:
        type_ = value.type.strip_typedefs()
        if type_.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            type_ = type_.target().strip_typedefs()
        name = type_.tag or ""
        try:
            if name == "upshot::Status" and value["rep_"].type.sizeof == 8:
                return Printer(describe(value))
            if re.fullmatch(r"upshot::Result<.*>", name):
                return result_printer(value)
            if re.fullmatch(r"upshot::internal::ErrorSet<.*>", name):
                return case_printer(alternative(value["held_"]))
        except (gdb.error, TypeError):
            pass  # The value is uninitialised or optimised away, so gdb shows it in its usual way.
        return None


gdb.printing.register_pretty_printer(None, Printers("upshot"), replace=True)
