"""What only clang can check: references that outlive their owner, header units and emulated TLS."""

import unittest

import outcome
import toolchain

CLANG = next((each for each in toolchain.COMPILERS if toolchain.is_clang(tuple(each))), None)
# Clang must warn on each marked line, and on no other.
BORROWING = """
#include <upshot/upshot.h>
template <class T> T get();
using Text = upshot::Result<std::string>;
const std::string& a() { auto r = get<Text>(); return *r; }  // expected-warning {{stack}}
const void* b() { const auto r = get<Text>(); return r.operator->(); }  // expected-warning {{stack}}
const upshot::Status& c() { auto r = get<Text>(); return r.status(); }  // expected-warning {{stack}}
const upshot::Status& d() { auto r = get<Text>(); return r.error(); }  // expected-warning {{stack}}
const std::string& e() { auto s = get<upshot::Status>(); return s.message(); }  // expected-warning {{stack}}
int& f() { auto r = get<upshot::Result<int&>>(); return *r; }
std::string_view g() { auto r = get<upshot::Result<std::string_view>>(); return *r; }
const char* h() { auto r = get<upshot::Result<std::string_view>>(); return r->data(); }
const char* i() { auto r = get<upshot::Result<const char*>>(); return r.value(); }
"""
# The header units differ in how many macros come before the function that they share.
SHARED_FUNCTION = """
#include <upshot/upshot.h>
#ifdef BEFORE
inline upshot::Status before(int n) { UPSHOT_ENSURE(n > 0); return upshot::Ok(); }
#endif
inline upshot::Result<int> shared(upshot::Result<int> n) {
  UPSHOT_RETURN_IF_ERROR(n);
  UPSHOT_ENSURE(*n > 0);
  UPSHOT_ENSURE_LT(*n, 9);
  return UPSHOT_TRY(n);
}
"""


@unittest.skipUnless(CLANG, "neither compiler is clang: set UPSHOT_OTHER_CXX")
class Clang(toolchain.Case):
    def test_clang_warns_of_a_reference_that_outlives_its_owner(self):
        self.succeeds(toolchain.check_syntax(CLANG, BORROWING, "-Wall", "-Xclang", "-verify"))

    def test_an_inline_function_is_the_same_in_two_header_units(self):
        def precompile(name):
            header = self.scratch / f"{name}.h"
            header.write_text(f"#define {name}\n{SHARED_FUNCTION}")
            return toolchain.compile_with(CLANG, "-fmodule-header", header, "-o", f"{header}.pcm")

        names = ["BEFORE", "ALONE"]
        for _, done in toolchain.in_parallel(precompile, names):
            self.succeeds(done)
        source = "".join(f'import "{self.scratch}/{name}.h";\n' for name in names) + "auto x = shared(1);\n"
        units = [f"-fmodule-file={self.scratch}/{name}.h.pcm" for name in names]
        self.succeeds(toolchain.check_syntax(CLANG, source, *units))

    def test_a_thread_leaves_nothing_behind_where_tls_is_emulated(self):
        lib, program = toolchain.ROOT / "lib", self.scratch / "threads"
        support = toolchain.ROOT / "test" / "support"
        sources = [lib / "units" / "core.cc", toolchain.PROGRAMS / "ending_threads.cc"]
        sources.append(support / "allocations.cc")
        flags = ["-femulated-tls", "-pthread", "-I", lib, "-I", support, "-o", program]
        self.succeeds(toolchain.compile_with(CLANG, *sources, *flags))
        self.assertEqual(self.succeeds(toolchain.run(program)), "0\n")


if __name__ == "__main__":
    outcome.main()
