"""Reads an error out of a process or a core file, for upshot_gdb.py.

This module only reads memory, and needs no debug information for libupshot. It assumes the layout in
upshot/internal/record.h, on a little-endian target with 64-bit pointers.
"""

import array
import enum
import itertools
import re
import struct
from typing import Any, Iterator, NamedTuple, Optional

import gdb

CODE_NAMES = ["OK"] + [name + "Error" for name in (
    "Cancelled,,InvalidArgument,ExecutionTimeout,NotFound,AlreadyExists,PermissionDenied,ResourceExhausted,"
    "PreconditionNotMet,Aborted,OutOfRange,Unimplemented,Internal,Unavailable,DataLoss,Unauthenticated,"
    "Fatal,External,InvalidType").split(",")]
Role = enum.IntEnum("Role", "MESSAGE TYPED JOIN CONTEXT HINT NOTE CAUSE DETAIL NAMED FOREIGN HOPS STACK "
                    "ORIGIN CODE ALSO WAS_TYPE NO_REQUEST", start=0)
Kind = enum.IntEnum("Kind", "BOOL CHAR SIGNED UNSIGNED FLOAT DOUBLE ADDRESS CODE ENUMERATOR NULL_STRING "
                    "REDACTED ERROR TEXT LONG_DOUBLE SIGNED128 UNSIGNED128 NUMBERS COPIED_C_STRING", start=0)
NODE = struct.Struct("<8xBBHiQQ8xQ8xI12x")
ARGUMENT = struct.Struct("<QIB2xB")
DETAIL_TYPE = struct.Struct("<32xQ8xQ")
NODE_SIZE = 256
FIRST_MEMBER = 3
LARGE = 2
MAX_BARE = 127
NAMED_VALUES = 64
BARE_TEXTS = {32 | 13: "(moved from)", 64 | 13: "no value was set"}

# A variable that is not initialised yet may hold anything, so every walk is bounded.
MOST_NODES = 20000
MOST_ERRORS = 100
MOST_TEXT = 4096

# This must match is_library_header() in lib/port/library_headers.h.
LIBRARY_HEADER = re.compile(r"include/c\+\+/|include/g\+\+-|libcxx/include/|include/upshot/")
CONVERSION = re.compile(r"%%|%(?:(\d+)\$)?([-+ #0]*)(\*(?:\d+\$)?|\d*)(?:\.(\*(?:\d+\$)?|\d*))?[hlLjztq]*(.)")


class Value(NamedTuple):
    """An argument of a format."""

    text: str
    number: Any = None  # An int or a float, where printf defines conversions for it.
    size: int = 8
    address: Optional[int] = None  # The address of a C string, for %p.


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def decode(data: bytes) -> str:
    return data.decode("utf-8", "backslashreplace")


def read_text(address: int, size: int) -> str:
    return decode(read(address, min(size, MOST_TEXT))) + ("..." if size > MOST_TEXT else "")


def read_c_string(address: int) -> str:
    text = gdb.Value(address).cast(gdb.lookup_type("char").pointer()).string("latin-1")
    return decode(text.encode("latin-1"))


def code_name(code: int) -> str:
    return CODE_NAMES[code] if 0 <= code < len(CODE_NAMES) else "UndefinedError"


def address_text(address: int) -> str:
    return hex(address) if address else "(nil)"


def real_value(number: float, size: int) -> Value:
    text = repr(number)
    if size == 4:
        short = (float("%.*g" % (digits, number)) for digits in range(1, 10))
        text = repr(next((each for each in short if array.array("f", [each])[0] == number), number))
    return Value(text[:-2] if text.endswith(".0") else text, number)


def numbers_value(address: int, size: int, element: int) -> Value:
    kind, step = divmod(element, 16)
    data = read(address, min(size, MOST_TEXT))
    pieces = [data[at:at + step] for at in range(0, len(data), step)]
    if kind in (Kind.FLOAT, Kind.DOUBLE):
        values = [real_value(struct.unpack("<f" if step == 4 else "<d", each)[0], step) for each in pieces]
    else:
        words = [int.from_bytes(each, "little", signed=kind == Kind.SIGNED) % 2**64 for each in pieces]
        values = [argument_value(word, step, kind, 0) for word in words]
    return Value("[" + ", ".join(value.text for value in values) + (", ...]" if size > MOST_TEXT else "]"))


def enumerator_value(signature: str, number: int) -> Value:
    """Finds the name as find_enumerator() does in lib/text/enumerator.cc."""
    values, replaced = signature.partition("= ")[2][1:-2], 1
    while replaced:
        values, replaced = re.subn(r"[(<{][^(<{})>]*[})>]", "", values)
    names = values.split(",")
    name = names[number].rpartition(":")[2].strip() if len(names) == NAMED_VALUES else ""
    return Value(name or str(number), number)


def argument_value(word: int, size: int, kind: int, element: int) -> Value:
    if kind == Kind.NUMBERS:
        return numbers_value(word, size, element)
    if kind == Kind.ENUMERATOR:
        if element == 1:
            return Value(read_c_string(word) or str(size), size)
        return enumerator_value(read_c_string(int.from_bytes(read(word, 8), "little")), size)
    if kind == Kind.TEXT:
        return Value(read_text(word, size))
    if kind == Kind.COPIED_C_STRING:
        return Value(read_text(word + 8, size - 8), address=int.from_bytes(read(word, 8), "little"))
    if kind == Kind.LONG_DOUBLE:
        return real_value(float(gdb.Value(read(word, size), gdb.lookup_type("long double"))), size)
    data = read(word, 16) if kind in (Kind.SIGNED128, Kind.UNSIGNED128) else word.to_bytes(8, "little")
    if kind in (Kind.FLOAT, Kind.DOUBLE):
        return real_value(struct.unpack("<d", data)[0], 4 if kind == Kind.FLOAT else 8)
    number = int.from_bytes(data, "little", signed=kind in (Kind.CHAR, Kind.SIGNED, Kind.SIGNED128))
    numbers = {Kind.BOOL: "true" if word else "false", Kind.CHAR: decode(data[:1])}
    others = {Kind.ADDRESS: address_text(word), Kind.CODE: code_name(word), Kind.NULL_STRING: "(null)",
              Kind.REDACTED: "<redacted>"}
    if kind in others:
        return Value(others[Kind(kind)])
    return Value(numbers.get(Kind(kind), str(number)), number, size)


def field_value(field: gdb.Value) -> Value:
    type_ = field.type.strip_typedefs().unqualified()
    if type_.code == gdb.TYPE_CODE_BOOL:
        return Value("true" if field else "false", int(field))
    if type_.code == gdb.TYPE_CODE_FLT:
        return real_value(float(field), type_.sizeof)
    if type_.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_ENUM):
        number = int(field)
        text = decode(bytes([number % 256])) if type_.name == "char" else str(number)
        if type_.code == gdb.TYPE_CODE_ENUM and number < NAMED_VALUES and str(field).startswith(f"{type_}::"):
            text = str(field).rpartition(":")[2]
        return Value(code_name(number) if type_.name == "upshot::Code" else text, number, type_.sizeof)
    if (type_.name or "").startswith("std::__cxx11::basic_string<char,"):
        # Read the string by its layout, since the debug information may only declare its type.
        return Value(read_text(*struct.unpack("<QQ", read(int(field.address), 16))))
    return Value(str(field))


def convert(value: Value, flags: str, width: int, precision: Optional[int], letter: str) -> str:
    number = value.number
    spec = "%" + flags + str(width or "") + ("" if precision is None else f".{precision}")
    if isinstance(number, int) and letter in "diuxXo":
        text: str = (spec + letter) % (number % 256 ** value.size if letter in "xXo" else number)
        return text.replace("0o", "0")
    if isinstance(number, float) and letter in "fFeEgG":
        return str((spec + letter) % number)
    text = value.text[:precision] if letter == "s" and number is None else value.text
    if letter == "c" and isinstance(number, int):
        text = decode(bytes([number % 256]))
    elif letter == "p" and value.address is not None:
        text = address_text(value.address)
    return text.ljust(width) if "-" in flags else text.rjust(width)


def printf(format_: str, values: list[Value]) -> str:
    in_order = itertools.count(1)

    def take(position: Optional[str]) -> Value:
        return values[(int(position) if position else next(in_order)) - 1]

    def amount(text: str) -> int:
        number = take(text[1:-1]).number if text.startswith("*") else int(text or 0)
        return max(-MOST_TEXT, min(number, MOST_TEXT)) if isinstance(number, int) else 0

    def replace(match: re.Match[str]) -> str:
        position, flags, width_text, precision_text, letter = match.groups()
        if letter is None:
            return "%"
        width = amount(width_text)
        precision = -1 if precision_text is None else amount(precision_text)
        return convert(take(position), flags + "-" * (width < 0), abs(width),
                       precision if precision >= 0 else None, letter)

    return CONVERSION.sub(replace, format_)


def fields_of(error: gdb.Value) -> dict[str, gdb.Value]:
    """Returns the fields of a struct, except static members, which have no bitpos."""
    members = error.type.strip_typedefs().fields()
    return {each.name: error[each] for each in members if hasattr(each, "bitpos")}


def type_name(signature: int) -> str:
    """Returns a type's name as gdb spells it, given the address of the signature in its DetailType."""
    return read_c_string(signature).partition("E = ")[2][:-1].replace("{anonymous}", "(anonymous namespace)")


def typed_text(detail_type: int, address: int) -> str:
    """The message of a typed error, or as much of it as the debug information allows."""
    signature, format_ = DETAIL_TYPE.unpack(read(detail_type, DETAIL_TYPE.size))
    name = type_name(signature)
    try:
        error = gdb.Value(address).cast(gdb.lookup_type(name).pointer()).dereference()
    except gdb.error:
        return f"{name}: {read_c_string(format_)}" if format_ else name
    fields = {key: field_value(field) for key, field in fields_of(error).items()}
    if format_:
        return printf(read_c_string(format_), list(fields.values()))
    return name + "{" + ", ".join(f"{key} = {value.text}" for key, value in fields.items()) + "}"


class Node:
    def __init__(self, address: int) -> None:
        fields = NODE.unpack(read(address, NODE.size))
        self.code, self.role, flags, self.line, self.format, self.file, self.inner, self.count = fields
        if not 0 < self.code < len(CODE_NAMES) or self.role >= len(Role):
            raise ValueError("this is not a node")
        self.start = address + (NODE_SIZE if flags & LARGE else NODE.size)

    def arguments(self) -> list[tuple[Any, ...]]:
        return list(ARGUMENT.iter_unpack(read(self.start, ARGUMENT.size * min(self.count, MOST_TEXT))))

    def words(self) -> list[int]:
        return [word for word, *_ in self.arguments()]

    def text(self) -> str:
        if self.role == Role.TYPED:
            return typed_text(*self.words())
        return printf(read_c_string(self.format), [argument_value(*each) for each in self.arguments()])


class Describer:
    """Writes what to_string() would, with the origin after each message."""

    def __init__(self) -> None:
        self.nodes_left = MOST_NODES
        self.errors_left = MOST_ERRORS

    def chain(self, rep: int) -> list[Node]:
        self.errors_left -= 1
        nodes = []
        while rep > MAX_BARE and self.nodes_left > 0:
            self.nodes_left -= 1
            nodes.append(Node(rep))
            rep = nodes[-1].inner
        return nodes

    def members(self, join: Node) -> Iterator[str]:
        for member in join.words()[FIRST_MEMBER:]:
            if self.errors_left <= 0:
                yield "..."
                return
            yield self.message(member, self.chain(member))

    def message(self, rep: int, nodes: list[Node]) -> str:
        under = nodes[-1].inner if nodes else rep
        if under > MAX_BARE:
            text = "..."
        elif under != 0:
            text = BARE_TEXTS.get(under, "(no memory for the message)")
        elif nodes[-1].role == Role.JOIN and not nodes[-1].format:
            text = "; ".join(self.members(nodes[-1]))
        else:
            text = nodes[-1].text()
        contexts = "".join(node.text() + ": " for node in nodes if node.role == Role.CONTEXT)
        hints = "; ".join(node.text() for node in nodes if node.role == Role.HINT)
        others = [node.words()[0] for node in reversed(nodes) if node.role == Role.ALSO]
        alsos = "".join(f" (also {'; caused by '.join(self.causes(other))})" for other in others)
        return contexts + text + (f" ({hints})" if hints else "") + alsos

    @staticmethod
    def origin(nodes: list[Node]) -> str:
        node = next((node for node in nodes if node.role == Role.ORIGIN or node.inner == 0), None)
        file = read_c_string(node.file) if node and node.line else ""
        return f" ({file}:{node.line})" if node and file and not LIBRARY_HEADER.search(file) else ""

    def causes(self, rep: int) -> Iterator[str]:
        while rep != 0:
            if self.errors_left <= 0 or self.nodes_left <= 0:
                yield "..."
                return
            nodes = self.chain(rep)
            name = code_name(nodes[0].code if nodes else rep & 31)
            yield f"{name}: {self.message(rep, nodes)}{self.origin(nodes)}"
            rep = next((node.words()[0] for node in nodes if node.role == Role.CAUSE), 0)


def printable(text: str) -> str:
    """A message may hold a user's text, so escape the control characters that could drive the terminal."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", text)
    return text.encode(gdb.host_charset(), "backslashreplace").decode(gdb.host_charset())


def describe(status: gdb.Value) -> str:
    if status["rep_"].is_optimized_out:
        return "<optimized out>"
    rep = int(status["rep_"])
    try:
        text = "; caused by ".join(Describer().causes(rep)) or "OK"
    except (gdb.error, ValueError, LookupError, TypeError):
        return f"<unreadable Status {rep:#x}>"
    return printable(text)
