"""Argument-dependent lookup leads neither from Upshot to a user's functions, nor back to Upshot's own."""

import re

import outcome
import toolchain

KEYWORDS = """alignas alignof auto bool catch char const constexpr decltype default defined delete explicit
    float for if int new noexcept operator requires return sizeof static_assert static_cast const_cast
    reinterpret_cast switch template typeid unsigned void while""".split()
# The language and the standard library look for these in a user's namespace.
STANDARD = "begin end data size get swap make_error_code format_as".split()
HEADERS = "".join(toolchain.code_in(path.read_text()) for path in (toolchain.ROOT / "include").rglob("*.h"))
# Whatever is spelled like a call or a declaration of a function.
NAMES = sorted(set(re.findall(r"\b([a-z]\w*)\s*(?:<[^;(){}]*>)?\(", HEADERS)) - {*KEYWORDS, *STANDARD})

# Each of these is an error as soon as a call considers it, whether or not it would be chosen.
TRAP = """
template <class... A> struct Trap {
  static_assert(sizeof(Trap<A...>*) == 0, "a call found a user's function");
  using Type = void;
};
"""
TRAPS_FOR_A_NAME = """
template <class..., class... A> typename Trap<struct NAME_, A...>::Type NAME(A&&...);
template <auto, auto..., class... A> typename Trap<struct NAME_, A...>::Type NAME(A&&...);
"""
TRAPS = "namespace user {" + TRAP + "".join(TRAPS_FOR_A_NAME.replace("NAME", name) for name in NAMES) + "}\n"

# The machinery is in a namespace that no type of the interface leads to. They do lead to upshot::internal,
# where a function would clash with the namespace that is declared here for each name.
WAY_BACK = """
namespace upshot { void in_the_interface(const auto&); }
namespace upshot::internal::v2 { void in_the_machinery(const auto&); }

template <class T> concept FindsTheInterface = requires(T held) { in_the_interface(held); };
template <class T> concept FindsTheMachinery = requires(T held) { in_the_machinery(held); };
static_assert(FindsTheInterface<upshot::Status> && FindsTheMachinery<upshot::internal::Argument>);
"""
HELD = """
    upshot::Status; upshot::Ok; upshot::Code; user::Open; user::Closed; upshot::Result<void>; user::Set;
    upshot::Format<>; upshot::Format<int>; decltype(upshot::safe(1)); upshot::ErrorSpec; upshot::Location;
    decltype(upshot::on<upshot::Code::NotFound>(0)); upshot::StackTrace; upshot::StackTrace::Frame;
    upshot::Request; upshot::SystemError; upshot::PortableError; upshot::NotFoundException;
    upshot::RequestException; upshot::internal::Sink""".split(";")
WAY_BACK += "".join(f"static_assert(!FindsTheMachinery<{held.strip()}>);\n" for held in HELD)
WAY_BACK += "".join(f"namespace upshot::internal::{name} {{}}\n" for name in NAMES)


class Names(toolchain.Case):
    def test_no_call_crosses_between_upshot_and_a_user_by_its_arguments(self):
        source = f'{TRAPS}#include "{toolchain.PROGRAMS}/names.cc"\n{WAY_BACK}'

        def check(compiler):
            return toolchain.check_syntax(compiler, source, "-std=c++2b")  # For std::expected.

        for _, done in toolchain.in_parallel(check, toolchain.COMPILERS):
            self.succeeds(done)

    def test_the_traps_catch_an_unqualified_call(self):
        source = """
            namespace user { struct Value {}; }
            bool failed(const user::Value&);
            template <int> bool compare(const user::Value&);
            bool both = failed(user::Value{}) && compare<1>(user::Value{});
        """
        for compiler in toolchain.COMPILERS:
            errors = toolchain.check_syntax(compiler, TRAPS + source).stderr
            self.assertEqual(set(re.findall(r"Trap<(?:user::)?(\w+)_,", errors)), {"failed", "compare"})


if __name__ == "__main__":
    outcome.main()
