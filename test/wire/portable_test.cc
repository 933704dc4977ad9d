#include "upshot/interop/portable.h"

#include <cmath>
#include <functional>
#include <random>

#include "remote/samples.h"

using upshot::Code;
using upshot::PortableDetail;
using upshot::PortableError;
using upshot::Status;
using namespace std::string_literals;

namespace {

// Its fields differ between platforms in sign, size or precision.
struct Varying {
  char byte;
  long count;
  wchar_t letter;
  long double wide;
  float narrow;
  static constexpr upshot::ErrorSpec spec{.format = "%1$v",
                                          .domain = "acme.com",
                                          .reason = "VARYING",
                                          .fields = "byte, count, letter, wide, narrow"};
};

struct Shapes {
  std::vector<long> dims;
  std::vector<char> bytes;
  std::vector<float> scales;
  std::vector<Code> codes;
  std::vector<bool> flags;
  static constexpr upshot::ErrorSpec spec{.format = "%1$v",
                                          .domain = "acme.com",
                                          .reason = "SHAPES",
                                          .fields = "dims, bytes, scales, codes, flags"};
  bool operator==(const Shapes&) const = default;
};

Status through_bytes(const Status& error) {
  return upshot::from_portable(upshot::from_bytes(upshot::to_bytes(upshot::to_portable(error))).value());
}

Status with_fields(const Status& error, const std::function<void(PortableDetail&)>& change) {
  PortableError portable = upshot::to_portable(error);
  change(portable.details.at(0));
  return upshot::from_portable(portable);
}

PortableError nested(int depth) {
  PortableError error;
  for (int i = 1; i < depth; ++i) {
    PortableError outer;
    (i % 2 == 0 ? outer.cause : outer.joined).push_back(std::move(error));
    error = std::move(outer);
  }
  return error;
}

}  // namespace

TEST_CASE("any error comes back equal through its bytes") {
  RandomErrors errors(1, {.debug = true, .trusted = true});
  for (int i = 0; i < 500; ++i) {
    const Status error = errors.next(3);
    const Status back = through_bytes(error);
    REQUIRE(back == error);
    REQUIRE(std::hash<Status>{}(back) == std::hash<Status>{}(error));
    REQUIRE(back.as<upshot::Request>() == error.as<upshot::Request>());
    REQUIRE(upshot::to_portable(back) == upshot::to_portable(error));
  }
}

TEST_CASE("success crosses inside a program, and never comes from a peer") {
  CHECK(through_bytes(Status()).ok());
  CHECK(upshot::from_portable({.code = Code::Ok}, Code::Ok).code() == Code::Internal);
  CHECK(upshot::from_portable({.code = Code::Ok}, Code::NotFound).code() == Code::NotFound);
  CHECK(upshot::from_portable({.cause = {{.code = Code::Ok}}}).cause().code() == Code::Internal);
}

TEST_CASE("each kind of field crosses as text and is read back exactly") {
  const Status error = OverQuota{"ann", -128, UINT64_MAX, 0.1, true, Tier::Paid};
  CHECK(upshot::to_portable(error).details.at(0) == PortableDetail{"acme.com",
                                                                   "OVER_QUOTA",
                                                                   {{"user", "ann"},
                                                                    {"small", "-128"},
                                                                    {"large", "18446744073709551615"},
                                                                    {"share", "0.1"},
                                                                    {"hard", "true"},
                                                                    {"tier", "1"}}});
  CHECK(Status(through_bytes(error).as<OverQuota>().value()) == error);
}

TEST_CASE("fields are the same text on every platform") {
  const Status error = Varying{'\xe9', -2147483647, L'\u20ac', 0.1L, 1e-40F};
  const PortableDetail sent{
      "acme.com",
      "VARYING",
      {{"byte", "-23"}, {"count", "-2147483647"}, {"letter", "8364"}, {"wide", "0.1"}, {"narrow", "1e-40"}}};
  CHECK(upshot::to_portable(error).details.at(0) == sent);
  CHECK(Status(through_bytes(error).as<Varying>().value()) == error);
  const Status wide =
      with_fields(error, [](PortableDetail& detail) { detail.fields[1].second = "4294967297"; });
  CHECK(wide.is<Varying>() == (sizeof(long) == 8));
}

TEST_CASE("a real field reads back exactly, in any of its spellings") {
  std::mt19937_64 random(7);
  for (int round = 0; round < 300; ++round) {
    const long double wide =
        std::ldexp(static_cast<long double>(random()), static_cast<int>(random() % 600) - 300);
    const Status error = Varying{0, 0, 0, wide, static_cast<float>(random()) / 1e12F};
    REQUIRE(Status(through_bytes(error).as<Varying>().value()) == error);
  }
  const auto read = [](const char* text) {
    const Status error =
        with_fields(OverQuota{}, [&](PortableDetail& detail) { detail.fields[3].second = text; });
    return error.is<OverQuota>() ? upshot::format("%v", error.as<OverQuota>()->share) : "no match";
  };
  for (const char* text : {"1.5", "15E-1", ".15e+1", "0001.500"}) CHECK(read(text) == "1.5");
  for (const char* text : {"-0", "5e-324", "1.7976931348623157e+308", "-inf", "nan"})
    CHECK(read(text) == text);
  for (const char* text :
       {"", ".", "-", "e1", "1e", "1e+-1", "+1", " 1", "1 ", "0x1p0", "1e-999", "1.2.3", "info"}) {
    CHECK(read(text) == "no match");
  }
}

TEST_CASE("unknown fields are ignored, a missing one is no match, and both pass through a relay") {
  const Status newer = with_fields(WrongByteCount{3, 64}, [](PortableDetail& detail) {
    detail.fields.insert(detail.fields.begin(), {"unit", "B"});
  });
  CHECK(newer.as<WrongByteCount>().value().required == 64);
  CHECK(*upshot::to_portable(newer).details.at(0).find("unit") == "B");

  const Status older =
      with_fields(WrongByteCount{3, 64}, [](PortableDetail& detail) { detail.fields.pop_back(); });
  CHECK_FALSE(older.is<WrongByteCount>());
  CHECK(older.to_string() == "InvalidArgumentError: got 3 bytes, need 64");
  CHECK(upshot::to_portable(older).details.at(0) ==
        PortableDetail{"acme.com", "WRONG_BYTE_COUNT", {{"provided", "3"}}});
}

TEST_CASE("a value that does not fit its field is no match") {
  const std::pair<std::size_t, std::string> misfits[] = {
      {1, "128"},
      {1, "-129"},
      {1, ""},
      {1, " 1"},
      {1, "1 "},
      {1, "+1"},
      {1, "1.5"},
      {1, "0x1"},
      {1, "1\0"s},
      {2, "-1"},
      {2, "18446744073709551616"},
      {3, "1e999"},
      {3, "0,5"},
      {4, "1"},
      {4, "True"},
      {5, "256"},
      {5, "Paid"},
  };
  for (const auto& misfit : misfits) {
    CAPTURE(misfit.first, misfit.second);
    const Status error = with_fields(
        OverQuota{}, [&](PortableDetail& detail) { detail.fields[misfit.first].second = misfit.second; });
    CHECK_FALSE(error.is<OverQuota>());
    CHECK(error.code() == Code::ResourceExhausted);
  }
}

TEST_CASE("an integer field takes a real that is exactly whole and fits") {
  const auto read = [](const char* text) {
    const Status error =
        with_fields(OverQuota{}, [&](PortableDetail& detail) { detail.fields[2].second = text; });
    return error.is<OverQuota>() ? std::to_string(error.as<OverQuota>()->large) : "no match";
  };
  for (const char* text : {"120.0", "120.", "1.2e2", "12E+1", "1200e-1", ".0120e4"})
    CHECK(read(text) == "120");
  for (const char* text : {"0.0", "0e99", "0.00e-5"}) CHECK(read(text) == "0");
  CHECK(read("18446744073709551615.00") == "18446744073709551615");
  CHECK(read("1e19") == "10000000000000000000");
  for (const char* text :
       {"12.000000000000000000001", "1e-1", "18446744073709551616.0", "1e20", "1e2147483647", "1e-2147483648",
        "-1.0", ".", "e1", "1e", "10e+-1", "1.0.0", "1.0 ", "inf"}) {
    CHECK(read(text) == "no match");
  }
}

TEST_CASE("an unnamed typed error leaves its code and message") {
  CHECK(through_bytes(NoSuchKey{"k"}) == upshot::NotFound("no key k"));
}

TEST_CASE("only Audience::Debug gets causes, hints, places and Abseil payloads") {
  const Status foreign = upshot::from_portable({.message = "m", .details = {{"upshot", "ABSEIL_PAYLOAD"}}});
  const Status error =
      upshot::join(failed_check().caused_by(upshot::DataLoss("disk")).with_stack_trace(), foreign)
          .attach(NoSuchKey{"k"});
  CHECK(upshot::to_portable(error, kTrusted) ==
        PortableError{.message = "bad rank; m",
                      .joined = {{.code = Code::InvalidArgument, .message = "bad rank"}, {.message = "m"}}});

  const PortableError all = upshot::to_portable(error, kDebug);
  CHECK(all.debug_lines.at(0) == "no key k");
  CHECK(all.joined.at(0).hint == "expected rank == 4, but got 3 and 4");
  CHECK(all.joined.at(0).cause.at(0).message == "disk");
  CHECK(contains(all.joined.at(0).debug_lines.at(0), "samples.cc:"));
  CHECK(all.joined.at(1).details.size() == 1);
}

TEST_CASE("a vector of numbers crosses as a list") {
  const Shapes shapes{{1, -3, 224}, {'a', '\xe9'}, {0.1F}, {}, {true}};
  const PortableError sent = upshot::to_portable(shapes);
  CHECK(sent.details.at(0).fields == decltype(upshot::PortableDetail::fields){{"dims", "[1, -3, 224]"},
                                                                              {"bytes", "[97, -23]"},
                                                                              {"scales", "[0.1]"},
                                                                              {"codes", "[]"},
                                                                              {"flags", "[true]"}});
  CHECK(upshot::from_portable(sent).as<Shapes>() == shapes);
  const Shapes large{std::vector<long>(500'000, 1000), {}, {}, {Code::Fatal}, {}};
  CHECK((through_bytes(large).as<Shapes>() == large));

  const auto read = [&](const char* dims) {
    PortableError changed = sent;
    changed.details[0].fields[0].second = dims;
    return upshot::from_portable(changed).as<Shapes>();
  };
  CHECK(read("[ 1,2.0 ]")->dims == std::vector<long>{1, 2});
  for (const char* dims : {"", "[", "1", "[1,]", "[,]", "[1 2]", "[1.5]", "[[1]]", "[1] "})
    CHECK_FALSE(read(dims));
}

TEST_CASE("text for a peer is valid UTF-8") {
  const PortableError sent = upshot::to_portable(upshot::NotFound("a\xff").attach(Shard{"\xc3"}), {});
  CHECK(sent.message == "a\ufffd");
  CHECK(*sent.details.at(0).find("name") == "\ufffd");
}

TEST_CASE("the transport's code wins, and Fatal arrives as Internal at any depth") {
  CHECK(upshot::from_portable({.code = Code::External}, Code::Internal).code() == Code::External);
  CHECK(upshot::from_portable({.code = Code::External}, Code::NotFound).code() == Code::NotFound);
  const PortableError fatal{.code = Code::Fatal};
  const PortableError everywhere{
      .code = Code::Fatal, .message = "; ", .cause = {fatal}, .joined = {fatal, fatal}};
  CHECK(holds_fatal(upshot::from_portable(everywhere)));
  for (const Code transport : {Code::Internal, Code::Fatal}) {
    const Status error = upshot::from_portable(everywhere, transport);
    CHECK(error.code() == Code::Internal);
    CHECK(error.cause().code() == Code::Internal);
    CHECK(error.errors().size() == 2);
    CHECK_FALSE(holds_fatal(error));
  }
}

TEST_CASE("a join that arrives inside another stays whole, however often it is passed on") {
  const PortableError checked{.message = "a", .hint = "expected x"};
  PortableError inner{.message = "a; b", .joined = {checked, {.message = "b"}}};
  const Status only = upshot::from_portable({.message = "a; b", .joined = {inner}}, Code::Unknown);
  CHECK(through_bytes(only) == only);
  CHECK(through_bytes(only).message() == "a; b");

  inner.debug_lines = {"answered HTTP 500"};
  const Status batch = upshot::join(upshot::from_portable(inner, Code::Unknown), upshot::Aborted("c"));
  CHECK(through_bytes(batch) == batch);
  CHECK(through_bytes(through_bytes(batch)).errors().size() == 2);
}

TEST_CASE("100 levels cross whole, and more are cut with a mark") {
  CHECK(through_bytes(with_causes(99)) == with_causes(99));
  CHECK(through_bytes(with_causes(100'000)).root_cause().message() == "[more errors were cut]");
  CHECK(upshot::from_bytes(upshot::to_bytes(nested(100))) == nested(100));
  CHECK_FALSE(upshot::from_bytes(upshot::to_bytes(nested(101))));
}

TEST_CASE("bytes with too many errors are refused") {
  std::string bytes = "\x08\x02";
  for (int i = 0; i < 1'048'576; ++i) bytes += "\x3a\x02\x08\x02";
  CHECK_FALSE(upshot::from_bytes(bytes));
}

TEST_CASE("a small error that stands for 64 GiB of text is cut with a mark") {
  Status error = upshot::Aborted(std::string(1 << 20, 'x'));
  for (int i = 0; i < 16; ++i) error = upshot::join(error, error);
  const PortableError portable = upshot::to_portable(error);
  CHECK(portable.joined.size() == 12);
  CHECK(portable.joined.back().message == "[more errors were cut]");
}

TEST_CASE("malformed bytes are refused") {
  for (const std::string& bytes : {""s, "\x12\x01m"s, "\x08"s, "\x08\x05\x12\x02m"s, "\x08\x05\x00\x00"s,
                                   "\x08\x05\x4b"s, "\x08\x05\x22\x03\x1a\x01\x0a"s, "\x08\x05\x32\x00"s,
                                   "\x08\x05\x12\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"s,
                                   "\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"s}) {
    CAPTURE(bytes);
    CHECK_FALSE(upshot::from_bytes(bytes));
  }
}

TEST_CASE("bytes that hold more than a code never read as OK") {
  CHECK(upshot::from_bytes("\x08\x00"s) == PortableError{.code = Code::Ok});
  for (const std::string& more :
       {"\x12\x01m"s, "\x1a\x01h"s, "\x32\x02\x08\x05"s, "\x3a\x02\x08\x05"s, "\x48\x01"s}) {
    CAPTURE(more);
    CHECK_FALSE(upshot::from_bytes("\x08\x00"s + more));
    CHECK_FALSE(upshot::from_bytes(more + "\x08\x00"s));
  }
}

TEST_CASE("bytes from a later release are read") {
  const std::string more = "\x48\x01"s + "\x52\x02hi" + "\x5d....\x61........";
  CHECK(upshot::from_bytes("\x08\x05\x12\x01m" + more) ==
        PortableError{.code = Code::NotFound, .message = "m"});
  CHECK(upshot::from_bytes("\x08\x63") == PortableError{.code = Code::Unknown});
}

TEST_CASE("an index past the details names no error") {
  CHECK(upshot::from_bytes("\x08\x05\x28\x07") == PortableError{.code = Code::NotFound});
}

TEST_CASE("the golden bytes are read and written") {
  CHECK(upshot::from_bytes(golden("portable_error.hex")) == golden_error());
  CHECK(upshot::to_bytes(golden_error()) == golden("portable_error.hex"));
}

TEST_CASE("the size of a nested message takes as many bytes as it needs") {
  const auto bytes_with_cause = [](std::size_t size) {
    return upshot::to_bytes(
        {.code = Code::NotFound, .cause = {{.code = Code::Aborted, .message = std::string(size, 'x')}}});
  };
  CHECK(bytes_with_cause(123) == "\x08\x05\x32\x7f\x08\x0a\x12\x7b" + std::string(123, 'x'));
  CHECK(bytes_with_cause(124) == "\x08\x05\x32\x80\x01\x08\x0a\x12\x7c" + std::string(124, 'x'));
  CHECK(bytes_with_cause(16379) == "\x08\x05\x32\x80\x80\x01\x08\x0a\x12\xfb\x7f" + std::string(16379, 'x'));
}
