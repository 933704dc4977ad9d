"""What tools/from_abseil rewrites, what it leaves and lists, and how it treats files."""

import re

import outcome
import toolchain

TOOL = toolchain.ROOT / "tools" / "from_abseil"


def body(statements, returns="absl::Status"):
    return f"{returns} f(absl::Status s, absl::StatusOr<int> r, Hash h, int n, bool b) {{\n{statements}\n}}\n"


class FromAbseil(toolchain.Case):
    def setUp(self):
        super().setUp()
        self.file = self.scratch / "a.cc"

    def tool(self, *arguments):
        return toolchain.run(TOOL, *arguments, cwd=self.scratch)

    def move(self, text, *options):
        """The moved text, and the lines that were listed. A second run must change nothing."""
        self.file.write_bytes(text.encode("latin-1"))
        done = self.tool("a.cc", *options)
        self.succeeds(done)
        self.assertEqual(self.succeeds(self.tool("--diff", "a.cc", *options)), "")
        return self.file.read_bytes().decode("latin-1"), re.findall(r"a.cc:(\d+: \w+)", done.stderr)

    def check(self, rows, listed=None, returns="absl::Status"):
        """Moves a function with one line for each row. Each line must be listed as `listed` says."""
        rows = [row if isinstance(row, tuple) else (row, row) for row in rows]
        text, notes = self.move(body("\n".join(before for before, _ in rows), returns))
        self.assertEqual(text.splitlines()[1:-1], [after for _, after in rows])
        self.assertEqual(notes, [f"{n + 2}: {listed}" for n in range(len(rows) if listed else 0)])

    def test_names(self):
        self.check([
            ("::absl::StatusOr<absl::StatusCode> a = g();", "::upshot::Result<upshot::Code> a = g();"),
            ("case absl::StatusCode::kOk:", "case upshot::Code::Ok:"),
            ("absl::Status t(absl::OkStatus());", "upshot::Status t(upshot::Status{});"),
            ("[] { return absl::OkStatus(); };", "[] { return upshot::Status{}; };"),
            ("if (b) { return absl::OkStatus(); }", "if (b) { return upshot::Ok(); }"),
            ("if (absl::IsAborted(g(n))) h();", "if (g(n).code() == upshot::Code::Aborted) h();"),
            ("b = !absl::IsAborted(*p);", "b = !((*p).code() == upshot::Code::Aborted);"),
            ("[]() -> absl::Status { int a, b; };", "[]() -> upshot::Status { int a, b; };"),
            ("struct A { absl::Status g(A, int); };", "struct A { upshot::Status g(A, int); };"),
            ("MOCK_METHOD2(G, absl::Status(A, int));", "MOCK_METHOD2(G, upshot::Status(A, int));"),
            ("std::function<absl::Status(id_t, int)> a;", "std::function<upshot::Status(id_t, int)> a;"),
            ("ABSL_EXPECT_OK(s) << n;", "UPSHOT_EXPECT_OK(s) << n;"),
            ("absl_testing::StatusIs(_, 'x');", "upshot::testing::HasCode(_, 'x');"),
            "absl::StrCat(my::absl_like::Status(), my_absl::Status());",
        ])

    def test_comments_and_literals_stay(self):
        self.check([
            "// absl::Status isn't moved here",
            '/* absl::Status */ g("absl::Status \\" absl::Status", R"x(")" absl::Status)x");',
            ("g('\"', 1'000, absl::Status(), '\"');", "g('\"', 1'000, upshot::Status(), '\"');"),
        ])

    def test_a_message_never_becomes_a_format(self):
        code = "absl::StatusCode::kAborted", "upshot::Code::Aborted"
        self.check([
            ('absl::AbortedError("a" "b");', 'upshot::Aborted("a" "b");'),
            ("absl::CancelledError();", 'upshot::Cancelled("");'),
            ("absl::AbortedError(absl::StrCat(n, n));", "upshot::Aborted(absl::StrCat(n, n));"),
            *(
                (f"absl::AbortedError({text});", f'upshot::Aborted("%s", {text});')
                for text in ['"100%%"', r'"\x25"', "kText", "TEXT(1)", 'b ? "%%" : "ab"', '"a" PRIu64']
            ),
            (f'absl::Status t({code[0]}, "%%");', f'upshot::Status t({code[1]}, "%s", "%%");'),
            (f'return {{{code[0]}, "%%"}};', f'return {{{code[1]}, "%s", "%%"}};'),
            (
                "if (!s.ok()) return absl::Status(s.code(), text);",
                'if (!s.ok()) return upshot::Status(s.code(), "%s", text);',
            ),
        ])

    def test_braces_that_make_no_status_keep_their_arguments(self):
        rows = [("return {absl::StatusCode::kAborted, text};", "return {upshot::Code::Aborted, text};")]
        self.check(rows, returns="Outcome")

    def test_early_returns(self):
        moved = "UPSHOT_RETURN_IF_ERROR"
        self.check([
            ("if (!s.ok()) return s;  // Why.", f"{moved}(s);  // Why."),
            ("if (ABSL_PREDICT_FALSE(!r.ok())) { return std::move(r).status(); }", f"{moved}(r);"),
            ("if (b) g(); else if (!r.status().ok()) return r;", f"if (b) g(); else {moved}(r);"),
            ("for (;;) { if (!a->b.ok()) [[unlikely]] return a->b; }", f"for (;;) {{ {moved}(a->b); }}"),
            ("if (auto t = g(n, b); !t.ok()) return t;", f"{moved}(g(n, b));"),
            (
                "g([&]() -> absl::StatusOr<int> { if (!s.ok()) return s; });",
                f"g([&]() -> upshot::Result<int> {{ {moved}(s); }});",
            ),
            (
                "[]() -> Task<absl::Status> { if (!s.ok()) co_return s; };",
                "[]() -> Task<upshot::Status> { UPSHOT_CO_RETURN_IF_ERROR(s); };",
            ),
            "if (!s.ok()) return r.status();",
            "if (!s.ok()) { g(); return s; }",
            "if (!s.ok() && b) return s;",
            "if (!g().ok()) return g();",
            "if (!h.ok()) return h.status();",
            "{ Hash s; if (!s.ok()) return s; }",
            "[&]() -> grpc::Status { if (!t.ok()) return t; };",
        ])

    def test_the_return_type_of_any_kind_of_function_is_found(self):
        heads = [
            "template <class T>\nstatic ::absl::StatusOr<std::pair<T, int>> A<T>::f(int n = g(1)) const&",
            "struct A {\n public:\n  [[nodiscard]] absl::Status operator()() noexcept",
            "#include <x>\nauto f() -> absl::Status",
            "absl::Status f() try",
        ]
        for head in heads:
            text, _ = self.move(head + " {\n  if (!s.ok())\n    return s;\n}" + "}" * head.count("{"))
            self.assertIn("{\n  UPSHOT_RETURN_IF_ERROR(s);\n}", text, head)

    def test_members_are_moved_only_for_a_status(self):
        self.check([
            ("s.Update(s), r.IgnoreError();", "s.update(s), r.ignore();"),
            ("{ auto t = r.status(); t.Update(s); }", "{ auto t = r.status(); t.update(s); }"),
            ("{ absl::Status* p = &s; p->Update(s); }", "{ upshot::Status* p = &s; p->update(s); }"),
            "h.Update(n), h.ToString(), h.IgnoreError(), r->ToString(), r.value();",
            "for (Hash s : hashes) s.Update(n);",
            "g([](Hash s) { s.Update(n); });",
            ("s.Update(s);", "s.update(s);"),
        ])

    def test_a_type_is_learnt_from_another_file(self):
        (self.scratch / "a.h").write_text("struct A { absl::Status Run(); absl::Status s_; Hash hash_; };")
        text, notes = self.move("auto s = a.Run(); s.Update(s), s_.Update(s), hash_.Update(s);", "a.h")
        self.assertEqual((text, notes), ("auto s = a.Run(); s.update(s), s_.update(s), hash_.Update(s);", []))

    def test_macros_and_builders(self):
        self.check([
            ("ABSL_RETURN_IF_ERROR(g(n, b));", "UPSHOT_RETURN_IF_ERROR(g(n, b));"),
            ("ABSL_ASSIGN_OR_RETURN((auto [a, b]), g());", "UPSHOT_ASSIGN_OR_RETURN((auto [a, b]), g());"),
            (
                'return absl::StatusBuilder(absl::StatusCode::kAborted) << n << "% of " << v.size();',
                'return upshot::Aborted("%v%% of %v", n, v.size());',
            ),
            ("return absl::StatusBuilder(s);", "return s.with_hop();"),
        ])

    def test_what_means_something_slightly_different_is_listed(self):
        self.check(listed="check", rows=[
            ("ABSL_RETURN_IF_ERROR(s) << n;", "UPSHOT_RETURN_IF_ERROR(s) << n;"),
            ('ABSL_ASSIGN_OR_RETURN(n, r, _ << "a" << b);', 'UPSHOT_ASSIGN_OR_RETURN_WITH(n, r, "a%v", b);'),
            ("return absl::StatusBuilder(s) << g(n);", 'return s.context("%v", g(n)).with_hop();'),
            (
                'if (!r.ok()) return absl::StatusBuilder(r.status()) << "row " << n + 1;',
                'UPSHOT_RETURN_IF_ERROR_WITH(r, "row %v", n + 1);',
            ),
            ("g(r.status().ToString());", "g(r.status().to_string());"),
            "try { g(r.value()); } catch (...) {}",
            "std::string_view tail = s.message().substr(1);",
            'std::string_view text = b ? "" : s.message();',
            "std::string_view view = h.status().message();",
            "const char* data = g().message().data();",
            "[&]() -> std::string_view { return g().message(); };",
            "auto message = s.message();",
            ("absl::StatusOr<A&> a = x; a.value_or(x);", "upshot::Result<A&> a = x; a.value_or(x);"),
            ("absl::StatusOr<int> unset;", "upshot::Result<int> unset;"),
            "if (!map.try_emplace(1, *std::move(r)).second) g(*r);",
            "std::string_view value = std::move(r).value();",
            (
                "struct A { A() : s_(code, text) {} absl::Status s_; };",
                "struct A { A() : s_(code, text) {} upshot::Status s_; };",
            ),
            (
                "std::vector<absl::Status> all; all.emplace_back(code, text);",
                "std::vector<upshot::Status> all; all.emplace_back(code, text);",
            ),
        ])

    def test_the_safe_forms_of_those_are_not_listed(self):
        self.check([
            "std::string_view a = s.message(), b = r.status().message();",
            "std::string_view c = r.status().message();",
            "g(h.status().message(), std::string(g().message()));",
            (
                "std::map<int, absl::Status> m; m.emplace(n, s);",
                "std::map<int, upshot::Status> m; m.emplace(n, s);",
            ),
            "return g(*std::move(r));",
        ])

    def test_what_is_not_sure_is_left_and_listed(self):
        aborted = "return absl::StatusBuilder({}Aborted) << b;"
        self.check(listed="left", rows=[
            'return absl::Status(code, "text");',
            "absl::Status t(s.code(), text);",
            "absl::Status u(static_cast<Code>(n), text);",
            "if (b || !s.ok()) return absl::Status(s.code(), text);",
            ('absl::Status(absl::StatusCode::kOk, "");', 'absl::Status(upshot::Code::Ok, "");'),
            (aborted.format("absl::StatusCode::k"), aborted.format("upshot::Code::")),
            "return absl::StatusBuilder(s) << std::hex << n;",
            "return absl::StatusBuilder(s) << g() << g();",
            "return absl::StatusBuilder(s).LogError() << n;",
            "ABSL_RETURN_IF_ERROR(s).SetPrepend() << n;",
            "ABSL_ASSIGN_OR_RETURN(n, r, false);",
            "g(absl::StatusCodeToString(s.code()));",
            "g(absl::AbortedError);",
            "s.SetPayload(url, bytes);",
            "unknown.Update(s);",
            "if (!s.ok()) return s; else g();",
            "if (!s.ok()) { /* Why. */ return s; }",
            "if (n = 1; !s.ok()) return s;",
            "[&] { if (!s.ok()) return s; };",
            "#define CHECKED(s) if (!s.ok()) return s;",
            "using namespace absl;",
            "namespace a = absl;",
            ("using enum absl::StatusCode;", "using enum upshot::Code;"),
            "for (auto [n, v] : map) g(n.Update(s));",
        ])
        self.check(["if (!reply.ok()) return reply;"], "left", returns="absl::StatusOr<grpc::Status>")

    def test_using_declarations(self):
        before = (
            "using ::absl_testing::IsOk;\nusing ::absl_testing::StatusIs;\n  using absl::StatusOr;\n"
            "using absl::Status;\nusing absl::AbortedError;\nauto m = StatusIs(a.StatusIs());\n"
            'StatusOr<int> g() { return AbortedError("%"); }\nStatus f() { if (!s.ok()) return s; }\n'
        )
        after = (
            "using ::upshot::testing::IsOk;\nusing ::upshot::testing::HasCode;\n"
            "using upshot::Status;\nauto m = HasCode(a.StatusIs());\n"
            'upshot::Result<int> g() { return upshot::Aborted("%s", "%"); }\n'
            "Status f() { UPSHOT_RETURN_IF_ERROR(s); }\n"
        )
        self.assertEqual(self.move(before), (after, []))

    def test_aliases_in_another_file(self):
        aliases = "typedef absl::Status Error;\ntemplate <class T>\nusing Maybe = absl::StatusOr<T>;\n"
        (self.scratch / "a.h").write_text(aliases)
        before = 'Maybe<int> f(Error e) { if (!e.ok()) return e;\nreturn Error(code, ""); }'
        after = 'Maybe<int> f(Error e) { UPSHOT_RETURN_IF_ERROR(e);\nreturn Error(code, ""); }'
        self.assertEqual(self.move(before, "a.h"), (after, ["2: check"]))

    def test_a_header_that_passes_on_abseils_names(self):
        (self.scratch / "a.h").write_text("namespace util {\nusing absl::OkStatus;\n}\n")
        self.file.write_text("auto s = OkStatus();")
        self.assertIn("a.h:2: check: pass this namespace as a --prefix", self.tool("a.cc", "a.h").stderr)
        self.assertEqual(self.file.read_text(), "auto s = upshot::Status{};")

    def test_headers(self):
        status, upshot = '#include "absl/status/status.h"\n', "#include <upshot/upshot.h>\n"
        before = f"// {status}#if A\n{status}#endif\n{status}#include <absl/status/statusor.h>\n"
        after = f"// {status}#if A\n{upshot}#endif\n{upshot}"
        matchers = '#include "absl/status/status_matchers.h"', "#include <upshot/testing/gtest.h>"
        self.assertEqual(self.move(before + matchers[0]), (after + matchers[1], []))

    def test_a_prefix_of_ones_own(self):
        before = "acme::util::Status a = util::OkStatus(); other::util::Status b; absl::Status c;"
        after = "upshot::Status a = upshot::Status{}; other::util::Status b; upshot::Status c;"
        self.assertEqual(self.move(before, "--prefix", "acme::util::"), (after, []))
        self.assertIn("invalid namespace value: 'a.*'", self.tool("a.cc", "--prefix", "a.*").stderr)

    def test_a_file_keeps_its_line_endings_its_other_bytes_its_mode_and_its_links(self):
        before = (
            '\xef\xbb\xbf#include "absl/status/status.h"\n#include "absl/status/statusor.h"\n'
            "// \xe9\x85\xff \\\nabsl::Status\n"
            "absl::Status\tf() {\n  if (!s.ok()) {\n    return s;\n  }\n  g(absl::AbortedError); }"
        )
        after = (
            "\xef\xbb\xbf#include <upshot/upshot.h>\n// \xe9\x85\xff \\\n"
            "absl::Status\nupshot::Status\tf() {\n  UPSHOT_RETURN_IF_ERROR(s);\n  g(absl::AbortedError); }"
        )
        (self.scratch / "real.cc").touch(mode=0o640)
        self.file.symlink_to("real.cc")
        for ending in ("\n", "\r\n", "\r"):
            moved = self.move(before.replace("\n", ending))
            self.assertEqual(moved, (after.replace("\n", ending), ["6: left"]))
        self.assertTrue(self.file.is_symlink())
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o640)
        self.assertEqual(sorted(path.name for path in self.scratch.iterdir()), ["a.cc", "real.cc"])

    def test_a_diff_changes_nothing_and_is_the_move(self):
        before = body("if (!s.ok()) return s;").rstrip()
        after, _ = self.move(before)
        self.file.write_text(before)
        patch = self.succeeds(self.tool("--diff", "a.cc"))
        self.assertEqual(self.file.read_text(), before)
        self.succeeds(toolchain.run("patch", "-p0", input=patch, cwd=self.scratch))
        self.assertEqual(self.file.read_text(), after)

    def test_a_file_that_cannot_be_read_stops_the_move_before_it_begins(self):
        self.file.write_text("absl::Status a;")
        (self.scratch / "wide.cc").write_text("absl::Status a;", encoding="utf-16")
        for name, why in {"missing.cc": "No such file", ".": "Is a directory", "wide.cc": "UTF-16"}.items():
            done = self.tool("a.cc", name)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"^from_abseil: .*{why}")
            self.assertEqual(self.file.read_text(), "absl::Status a;")

    def test_help(self):
        self.assertRegex(self.succeeds(self.tool("--help")), r"(?s)usage: from_abseil.*--diff.*--prefix")


if __name__ == "__main__":
    outcome.main()
