"""The command upshot-break, which upshot_gdb.py loads.

Every error begins in libupshot's start_error. The command sets an ordinary breakpoint there, whose condition
reads that function's parameters. So all of gdb's commands for breakpoints work on this one too.
"""

import itertools
import re
from typing import Any, Iterator, NamedTuple, Optional

import gdb

from upshot_record import CODE_NAMES, Role, code_name, printable, read_c_string, type_name

START = "upshot::internal::v2::start_error"
# The index in REGISTERS of each parameter of start_error, for a library without debug information.
PARAMETERS = {"head": 0, "format": 1, "file": 2, "caller": 5}
REGISTERS = {"i386:x86-64": "rdi rsi rdx rcx r8 r9".split(), "aarch64": "x0 x1 x2 x3 x4 x5".split()}

CODES = {name.removesuffix("Error") or "Unknown": code for code, name in enumerate(CODE_NAMES) if code}
CODES |= {"Legacy": CODES["Unknown"], "DeadlineExceeded": CODES["ExecutionTimeout"],
          "FailedPrecondition": CODES["PreconditionNotMet"]}

# Frames that may lie between the user's code and the library: the wrappers in headers, inlined or not.
WRAPPER_NAME = re.compile(r"([^(]*[ *&])?(upshot|std)::[^ (]*(\(.*)?")
WRAPPER_FILE = re.compile(r"(^|/)upshot/(internal/|interop/|testing/|\w+\.h$)")
MOST_FRAMES = 100


def code_of(name: str) -> int:
    """Returns the number of a code. Accepts the same spellings as code_from_name()."""
    for known, code in CODES.items():
        if name in (known, known + "Error", CODE_NAMES[code], re.sub(r"\B([A-Z])", r"_\1", known).upper()):
            return code
    raise gdb.GdbError(f'No error has the code "{name}". For a typed error, write "upshot-break type {name}".'
                       f"\nThe codes are {', '.join(CODES)}.")


def without_arguments(name: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return name


def is_type(name: str, wanted: str) -> bool:
    """The user may leave out the outer scopes, unnamed namespaces and all template arguments."""
    def squeezed(text: str) -> str:
        return "::" + re.sub(r"(\(anonymous namespace\)|\{anonymous\})::|\s|^::", "", text)

    return squeezed(name if "<" in wanted else without_arguments(name)).endswith(squeezed(wanted))


def parameter(name: str) -> int:
    frame = gdb.newest_frame()
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    # With debug information gdb stops after the prologue, which may have reused the registers.
    if frame.function() is not None:
        try:
            value = frame.read_var(name)
            return int(value["bits_"] if name == "head" else value)
        except (gdb.error, ValueError):
            pass
    registers = REGISTERS.get(frame.architecture().name())
    if registers is None:
        raise gdb.GdbError("On this processor, upshot-break needs debug information for libupshot.")
    return int(frame.read_register(registers[PARAMETERS[name]])) % 2**64


class Making(NamedTuple):
    """The error that the program is about to make. Its arguments are not written yet."""

    code: int
    role: int
    line: int

    @staticmethod
    def now() -> "Making":
        head = parameter("head")
        return Making(head & 0xff, head >> 8 & 0xff, head >> 32)

    def type(self) -> str:
        return type_name(parameter("format")) if self.role == Role.TYPED else ""

    def text(self) -> str:
        what = ", a join" if self.role == Role.JOIN else f" {self.type()}"
        if self.role == Role.MESSAGE:
            format_ = read_c_string(parameter("format"))
            what = "" if re.fullmatch(r"(%[sv]|: )+", format_) else f' "{format_}"'
        place = f" ({read_c_string(parameter('file'))}:{self.line})" if self.line else ""
        return printable(code_name(self.code) + what + place)


class Makes(gdb.Function):  # type: ignore[misc]
    """The condition of a breakpoint from upshot-break.
Usage: $_upshot_makes(), $_upshot_makes("CODE") or $_upshot_makes("type", "TYPE")"""

    def invoke(self, *arguments: gdb.Value) -> bool:
        # Skip the PLT stub through which a program calls the shared library, where gdb also stops. Also skip
        # a copy or a part of another error, for which `caller` is null.
        if (gdb.newest_frame().name() or "").endswith("@plt") or parameter("caller") == 0:
            return False
        words = [each.string() for each in arguments]
        if len(words) == 2:
            return is_type(Making.now().type(), words[1])
        return not words or Making.now().code == code_of(words[0])


class Break(gdb.Command):  # type: ignore[misc]
    """Stop where the program makes an Upshot error.
Usage: upshot-break             any error
       upshot-break CODE        one with that code, such as NotFound
       upshot-break type TYPE   a typed error, such as acme::NoSuchKey or just NoSuchKey

This sets an ordinary breakpoint, which "delete", "disable", "ignore" and "commands" take.
When it stops, the frame of your own code is selected.

It does not stop when an error is returned, extended, given another code or copied.
A closed Result holds no Status, so it stops only where that error becomes one."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        words = argument.strip().split(maxsplit=1)
        if len(words) != (2 if words[:1] == ["type"] else min(len(words), 1)):
            raise gdb.GdbError("Usage: upshot-break [CODE | type TYPE]")
        if len(words) == 1:
            code_of(words[0])
        quoted = ('"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"' for word in words)
        point = gdb.Breakpoint(START)
        point.condition = f"$_upshot_makes({', '.join(quoted)})"
        point.silent = True

    def complete(self, text: str, word: Optional[str]) -> Any:
        if text.startswith("type "):
            return gdb.COMPLETE_SYMBOL
        return [name for name in [*CODES, "type"] if name.startswith(text)]


def frames_from(frame: Optional[gdb.Frame]) -> Iterator[gdb.Frame]:
    while frame is not None:
        yield frame
        frame = frame.older()


def is_wrapper(frame: gdb.Frame) -> bool:
    source = frame.find_sal().symtab
    return bool(WRAPPER_NAME.fullmatch(without_arguments(frame.name() or ""))
                or (source is not None and WRAPPER_FILE.search(source.filename)))


def own_frame() -> gdb.Frame:
    """Finds the user's innermost frame, starting at `caller`, since a stripped library has no names."""
    caller = parameter("caller")
    frames = list(itertools.islice(frames_from(gdb.newest_frame()), MOST_FRAMES))
    first = next((i for i, frame in enumerate(frames) if frame.pc() == caller), 0)
    return next((frame for frame in frames[first:] if not is_wrapper(frame)), frames[first])


def on_stop(event: gdb.StopEvent) -> None:
    points = [each for each in getattr(event, "breakpoints", [])
              if each.is_valid() and "$_upshot_makes(" in (each.condition or "")]
    if not points:
        return
    gdb.write(f"\nBreakpoint {points[0].number}, making {Making.now().text()}\n")
    gdb.execute(f"frame {own_frame().level()}")


Makes("_upshot_makes")
Break("upshot-break", gdb.COMMAND_BREAKPOINTS)
gdb.events.stop.connect(on_stop)
