#include "upshot/log.h"

#include "support.h"
#include "upshot/interop/portable.h"

namespace logged {

using upshot::Status;

struct Unnamed {
  int secret;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Aborted, .format = "gave up at %d"};
};

namespace {

std::string all_fields(const Status& status) {
  std::string text;
  for (const auto& [key, value] : upshot::log_fields(status)) text += upshot::format("%s=%s|", key, value);
  return text;
}

std::string field(const Status& status, std::string_view wanted) {
  for (const auto& [key, value] : upshot::log_fields(status)) {
    if (key == wanted) return value;
  }
  return "(left out)";
}

TEST_CASE("log_fields gives every key in order") {
  const Status error = Status(WrongByteCount{3, 64})
                           .with_origin({"src/model.cc", 12, "upshot::Status acme::load(int)"})
                           .with_hop({"src/main.cc", 40, "int main()"})
                           .context("loading")
                           .attach(upshot::Request{7});
  CHECK(all_fields(error) ==
        "error.type=WRONG_BYTE_COUNT|"
        "exception.message=InvalidArgumentError: loading: got 3 bytes, need 64|"
        "exception.type=WRONG_BYTE_COUNT|"
        "exception.stacktrace=at   src/model.cc:12 in acme::load\nvia  src/main.cc:40 in main|"
        "code.file.path=src/model.cc|code.line.number=12|code.function.name=acme::load|"
        "upshot.code=InvalidArgumentError|upshot.fingerprint=2095b46d6d54b419|upshot.request_id=7|"
        "upshot.field.provided=3|upshot.field.required=64|");
}

TEST_CASE("log_fields leaves out keys that have nothing to say") {
  CHECK(upshot::log_fields(Status()).empty());
  const Status received = upshot::from_portable(
      {.code = upshot::Code::InvalidArgument, .message = "bad", .debug_lines = {"a note"}});
  CHECK(all_fields(received.attach(upshot::Request{})) ==
        "error.type=InvalidArgumentError|exception.message=InvalidArgumentError: bad|"
        "exception.type=InvalidArgumentError|"
        "upshot.code=InvalidArgumentError|upshot.fingerprint=653cb6aa74bc99e4|");
}

TEST_CASE("a logged fingerprint keeps its leading zeros") {
  const Status error = upshot::Aborted("%s", "x").with_origin({"model.cc", 66, ""});
  CHECK(field(error, "upshot.fingerprint") == "00fcee327064efd3");
}

TEST_CASE("the logged type and fields are those of the error itself") {
  const Status typed = WrongByteCount{3, 64};
  CHECK(field(Unnamed{1}, "error.type") == "logged::Unnamed");
  CHECK(field(Status(Unnamed{1}).detached(), "error.type") == "AbortedError");
  CHECK(field(upshot::from_portable(upshot::to_portable(typed)), "upshot.field.required") == "64");
  CHECK(field(typed.redacted(), "error.type") == "WRONG_BYTE_COUNT");
  CHECK(field(typed.redacted(), "upshot.field.required") == "<redacted>");
  for (const Status& other : {upshot::Aborted("x").attach(WrongByteCount{3, 64}).caused_by(typed),
                              typed.with_code(upshot::Code::Aborted)}) {
    CHECK(field(other, "error.type") == "AbortedError");
    CHECK(field(other, "upshot.field.required") == "(left out)");
  }
}

TEST_CASE("the logged request is a name before an id, and speaks for a whole join") {
  const Status error = upshot::Aborted("x").attach(upshot::Request{.id = 7, .name = "seven"});
  CHECK(field(error, "upshot.request_id") == "seven");
  CHECK(field(upshot::join(error, error), "upshot.request_id") == "seven");
  CHECK(field(upshot::join(error, upshot::Aborted("y")), "upshot.request_id") == "(left out)");
}

TEST_CASE("the logged trace has the stack") {
  const Status error = upshot::Aborted("x").with_origin({"a.cc", 1, "f"}).with_stack_trace();
  CHECK(field(error, "exception.stacktrace").starts_with("at   a.cc:1 in f\nstack\n  #0 ") == kHasStacks);
}

TEST_CASE("logged keys and values are valid UTF-8") {
  const Status error = upshot::from_portable({.code = upshot::Code::Aborted,
                                              .message = "a\xff",
                                              .details = {{"acme.com", "B\xff", {{"c\xff", "d\xff"}}}},
                                              .error_detail = 0})
                           .with_origin({"e\xff\n.cc", 1, "f"});
  CHECK(field(error, "exception.message") == "AbortedError: a\xef\xbf\xbd");
  CHECK(field(error, "error.type") == "B\xef\xbf\xbd");
  CHECK(field(error, "upshot.field.c\xef\xbf\xbd") == "d\xef\xbf\xbd");
  CHECK(field(error, "code.file.path") == "e\xef\xbf\xbd\\n.cc");
  CHECK(field(error, "exception.stacktrace") == "at   e\\xff\\n.cc:1 in f");
}

TEST_CASE("a peer's text breaks neither a line nor a key") {
  const Status error = upshot::from_portable(
      {.code = upshot::Code::Aborted,
       .message = "a\nlevel=info\x1b[2J\xe2\x80\xa8",
       .details = {{"acme.com", "B\r", {{"c=1 \"d\"\n", "e\n"}}},
                   {"upshot", "REQUEST", {{"id", "1"}, {"error_code", "0"}, {"name", "f\n"}}}},
       .error_detail = 0});
  CHECK(field(error, "exception.message") == "AbortedError: a\\nlevel=info\\x1b[2J\\u2028");
  CHECK(field(error, "error.type") == "B\\x0d");
  CHECK(field(error, "upshot.field.c_1__d__n") == "e\\n");
  CHECK(field(error, "upshot.request_id") == "f\\n");
}

TEST_CASE("the program's own text is logged as it is, unless text from outside is in the same error") {
  const Status own = upshot::Aborted("a\nb");
  CHECK(field(own, "exception.message") == "AbortedError: a\nb");
  CHECK(field(own.caused_by(upshot::from_portable({.message = "\n"})), "exception.message") ==
        "AbortedError: a\\nb; caused by Error: \\n");
}

TEST_CASE("the logged function is the qualified name, however the compiler spells its signature") {
  const auto name_in = [](const char* signature) {
    return field(upshot::Aborted("x").with_origin({"a.cc", 1, signature}), "code.function.name");
  };
  for (const char* signature : {
           "upshot::Status acme::{anonymous}::load()",
           "(anonymous namespace)::Model *acme::(anonymous namespace)::load()",
           "decltype(auto) acme::load()",
           "decltype (upshot::Status(e)) acme::load(T) [with T = int]",
           "std::function<int(int)> acme::load(int)",
           "std::enable_if_t<(N > 1), int> acme::load() [with int N = 2]",
           "upshot::Status (* acme::load(int))(int)",
           "my_operator acme::load()::<lambda(int)>",
       }) {
    CAPTURE(signature);
    CHECK(name_in(signature) == "acme::load");
  }
  CHECK(name_in("int acme::find_operator(int)") == "acme::find_operator");
  CHECK(name_in("int acme::operators::Add<T>::run(int)") == "acme::operators::Add<T>::run");
  CHECK(name_in("int acme::Op::operator()(int) const") == "acme::Op::operator()");
  CHECK(name_in("bool acme::operator<(A, B)") == "acme::operator<");
  CHECK(name_in("main chunk") == "main chunk");
}

// Text is scanned eight bytes at a time, so each character is tried at each place in a word and in the tail.
TEST_CASE("a log field is mended and escaped wherever the need is") {
  const std::pair<std::string, std::string> kCases[] = {{" ", " "},
                                                        {"~", "~"},
                                                        {"\x1f", "\\x1f"},
                                                        {"\x7f", "\\x7f"},
                                                        {std::string(1, '\0'), "\\x00"},
                                                        {"\x80", "\xef\xbf\xbd"},
                                                        {"\xff", "\xef\xbf\xbd"},
                                                        {"\xc3", "\xef\xbf\xbd"},
                                                        {"\xc3\xa9", "\xc3\xa9"},
                                                        {"\xc2\x85", "\\u0085"}};
  for (const auto& [given, shown] : kCases) {
    for (std::size_t at = 0; at <= 20; ++at) {
      const Status error = upshot::from_portable({upshot::Code::NotFound, "x"})
                               .context(std::string(20, 'x').insert(at, given));
      CHECK(upshot::log_fields(error)[1].value ==
            "NotFoundError: " + std::string(20, 'x').insert(at, shown) + ": x");
    }
  }
}

}  // namespace
}  // namespace logged
