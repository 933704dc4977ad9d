#include <cerrno>

#include "support.h"

namespace store {

#line 100 "store.cc"
static upshot::Result<int> read(int rank) {
  UPSHOT_ENSURE_EQ(rank, 4, WrongByteCount{3, 64});
  return rank;
}
template <class T>
static upshot::Result<T> load(int depth) {
  return UPSHOT_TRY(depth == 0 ? read(3).context("loading %s", "a.npy") : load<T>(depth - 1));
}
static upshot::Status refuse(const std::string& text) { return upshot::Unavailable(text); }
#line 15 "report_test.cc"

}  // namespace store

TEST_CASE("a report has the error, its details, where it began, the way up, and its causes") {
  const upshot::Status error =
      store::load<int>(0).status().attach(upshot::Request{7}).caused_by(store::refuse("disk"));
  CHECK(error.report() ==
        "InvalidArgumentError: loading a.npy: got 3 bytes, need 64 (expected rank == 4, but got 3 and 4)\n"
        "  type WrongByteCount\n"
        "  with request 7\n"
        "  at   store.cc:101 in store::read\n"
        "  via  store.cc:106 in store::load\n"
        "caused by UnavailableError: disk\n"
        "  at   store.cc:108 in store::refuse\n");
}

TEST_CASE("a report shows each joined message once") {
  const upshot::Status error =
      upshot::join(store::refuse("a"), store::refuse("b").caused_by(store::refuse("c")));
  CHECK(error.context("batch").report() ==
        "UnavailableError: batch: 2 errors\n"
        "  1. UnavailableError: a\n"
        "    at   store.cc:108 in store::refuse\n"
        "  2. UnavailableError: b\n"
        "    at   store.cc:108 in store::refuse\n"
        "    caused by UnavailableError: c\n"
        "      at   store.cc:108 in store::refuse\n");
}

TEST_CASE("a report spells out a shared cause or join once, and then refers back to it") {
  const upshot::Status cause = store::refuse("disk");
  const upshot::Status both =
      upshot::join(store::refuse("a").caused_by(cause), store::refuse("b").caused_by(cause));
  CHECK(upshot::join(both.context("left"), both.context("right")).report() ==
        "UnavailableError: 2 errors\n"
        "  1. UnavailableError: left: 2 errors\n"
        "    1. UnavailableError: a\n"
        "      at   store.cc:108 in store::refuse\n"
        "      caused by UnavailableError: disk\n"
        "        at   store.cc:108 in store::refuse\n"
        "    2. UnavailableError: b\n"
        "      at   store.cc:108 in store::refuse\n"
        "      caused by UnavailableError, as on line 5\n"
        "  2. UnavailableError: right: 2 errors\n"
        "    1-2. as from line 3\n");
}

TEST_CASE("a long return trace is shown by its ends") {
  const upshot::Status error = store::load<int>(99).status();
  CHECK(error.return_trace().size() == 101);
  CHECK(contains(error.report(), "in store::load\n  ...  36 more\n  via  store.cc:106"));
}

TEST_CASE("a summary has the messages alone") {
  CHECK(upshot::Status().summary().empty());
  CHECK(store::load<int>(0).status().attach(upshot::Request{7}).summary() ==
        "loading a.npy: got 3 bytes, need 64");
  const upshot::Status disk = store::refuse("disk\x1b[2J").caused_by(store::refuse("cable"));
  const upshot::Status both =
      upshot::join(store::refuse("a").caused_by(disk), store::refuse("b").caused_by(disk));
  CHECK(upshot::join(both.context("batch"), store::refuse("c")).caused_by(store::refuse("d")).summary() ==
        "2 errors\n"
        "  batch: 2 errors\n"
        "    a\n"
        "      caused by: disk\\x1b[2J\n"
        "      caused by: cable\n"
        "    b\n"
        "  c\n"
        "  caused by: d");
}

TEST_CASE("a summary keeps the hint of a check that has nothing else to say") {
  const auto check = [](int rank) -> upshot::Status {
    UPSHOT_ENSURE(rank > 0);
    return upshot::Ok();
  };
  CHECK(check(0).also(store::read(3).status()).summary() ==
        "check failed (expected rank > 0) (also InvalidArgumentError: got 3 bytes, need 64)");
}

TEST_CASE("text cannot forge a line or drive the terminal") {
  const std::string text =
      "é\n  at   x\r\x1b[2J\x7f\xc2\x9b\xe2\x80\xa8\xe2\x80\xae\x9b\t";  // NOLINT(misc-misleading-bidirectional)
  const std::string shown = R"(é\n  at   x\x0d\x1b[2J\x7f\u009b\u2028\u202e\x9b\t)";
  const upshot::Status error = store::refuse(text).attach(NoSuchKey{text});
  CHECK(error.report() == "UnavailableError: " + shown + "\n  with no key " + shown +
                              "\n  at   store.cc:108 in store::refuse\n");
  CHECK(error.message() == text);
}

TEST_CASE("a long name of a function loses what is in its brackets, the innermost first") {
  const auto shown = [](const std::string& function) {
    const std::string report = upshot::Aborted("x").with_origin({"a.cc", 1, function.c_str()}).report();
    return report.substr(report.find(" in ") + 4);
  };
  const std::string wide(200, 'T');
  CHECK(shown("int Op<Map<int, Set<T> > >::run(int)") == "Op<Map<int, Set<T> > >::run\n");
  CHECK(shown("int Op<Map<int, Set<" + wide + "> > >::run(int)") == "Op<Map<int, Set<...> > >::run\n");
  CHECK(shown("int Op<Map<" + wide + ">, int>::run(int)") == "Op<Map<...>, int>::run\n");
  CHECK(shown("bool Op<" + wide + ">::operator<(int)") == "Op<...>::operator<\n");
  CHECK(shown("int " + wide + "()") == wide.substr(0, 111) + "... [cut]\n");
}

TEST_CASE("the cause of a member is indented deeper than the member") {
  const auto error = [](const char* text) { return upshot::Aborted(text).with_origin({}); };
  const upshot::Status first = error("first").caused_by(error("inner").caused_by(error("innermost")));
  CHECK(upshot::join(first, error("second")).caused_by(error("own")).report() ==
        "AbortedError: 2 errors\n"
        "  1. AbortedError: first\n"
        "    caused by AbortedError: inner\n"
        "    caused by AbortedError: innermost\n"
        "  2. AbortedError: second\n"
        "caused by AbortedError: own\n");
}

TEST_CASE("reading an error leaves errno alone") {
  const upshot::Status error = upshot::Aborted("%g", 1e-320).with_stack_trace();
  errno = EDOM;
  const std::size_t size =
      error.report().size() + error.message().size() + error.stack_trace().frames().size();
  const int after = errno;
  CHECK((size > 0 && after == EDOM));
}
