// Fields that are lists of strings.
#include <random>
#include <string>
#include <vector>

#include "remote/samples.h"
#include "support.h"
#include "upshot/interop/portable.h"

namespace lists {

using Names = std::vector<std::string>;

template <class List>
struct NoSuchInput {
  List known;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound,
                                          .format = "the inputs are %s",
                                          .domain = "acme.com",
                                          .reason = "NO_SUCH_INPUT",
                                          .fields = "known"};
};

template <class List = Names>
std::optional<List> read(const std::string& field) {
  const auto found = upshot::from_portable({.code = upshot::Code::NotFound,
                                            .details = {{"acme.com", "NO_SUCH_INPUT", {{"known", field}}}}})
                         .as<NoSuchInput<List>>();
  return found ? std::optional(found->known) : std::nullopt;
}

std::string written(const Names& names) {
  return upshot::to_portable(NoSuchInput<Names>{names}, {}).details.at(0).fields.at(0).second;
}

TEST_CASE("a list of strings is written as JSON") {
  CHECK(written({}) == "[]");
  CHECK(written({""}) == R"([""])");
  CHECK(written({"ids", "a, \"b\"]\\"}) == R"(["ids", "a, \"b\"]\\"])");
  CHECK(written({{"\n\0\xff\xc3\xa9", 5}}) == "[\"\\u000a\\u0000\\udcff\xc3\xa9\"]");
}

TEST_CASE("a list of strings is read as other writers of JSON spell it") {
  CHECK(read("[ \"a\",\"b\" ,\n\"\"]") == Names{"a", "b", ""});
  CHECK(read(R"(["\/\b\f\n\r\t\u00E9\ud83d\udc80"])") == Names{"/\b\f\n\r\t\xc3\xa9\xf0\x9f\x92\x80"});
}

TEST_CASE("what is not a list of strings does not match") {
  for (const char* field : {"", "[", "ids", "[ids]", "[1, 2]", R"(["a",])", R"([,"a"])", R"(["a" "b"])",
                            R"(["a"x])", R"(["a])", R"(["a\"])", R"(["\x"])", R"(["\u12"])", R"(["\u-123"])",
                            R"(["\ud83d"])", R"(["\udc00"])", R"([["a"]])", R"(["a", "b... [cut])"}) {
    CAPTURE(field);
    CHECK(!read(field));
  }
}

TEST_CASE("a reader that expects numbers finds no match in a list of strings") {
  CHECK(!read<std::vector<int>>(written({"1", "2"})));
  CHECK(!read<std::vector<bool>>(written({"true"})));
  CHECK(!read<int>(written({"1"})));
}

TEST_CASE("any strings cross whole") {
  std::mt19937 random(22);
  const std::string_view bytes("\"\\,[] \0u\xff\xc3\xa9\xed\xb2\x80\xf0\x9f", 16);
  for (int round = 0; round < 500; ++round) {
    Names names(random() % 4);
    for (std::string& name : names) {
      for (auto size = random() % 8; size > 0; --size) name += bytes[random() % bytes.size()];
    }
    CHECK(read(written(names)) == names);
  }
  const Names large(3, std::string(std::size_t{1} << 20, '"'));
  CHECK((read(written(large)) == large));
}

TEST_CASE("the golden list of strings is read and written") {
  const upshot::Status error = NoSuchInput<Names>{{"ids", "", "a, \"b\"\\", "caf\xc3\xa9\n", "\xff"}};
  CHECK(upshot::to_bytes(upshot::to_portable(error)) == golden("list_of_strings.hex"));
  CHECK(upshot::from_portable(*upshot::from_bytes(golden("list_of_strings.hex"))) == error);
}

}  // namespace lists
