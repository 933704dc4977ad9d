#include "samples.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <vector>

using upshot::Code;
using upshot::Status;

namespace {

Status check_rank(int rank, const Status& error) {
  UPSHOT_ENSURE_EQ(rank, 4, error);
  return upshot::Ok();
}

}  // namespace

Status failed_check() { return check_rank(3, upshot::InvalidArgument("bad rank")); }

Status with_causes(int count) {
  Status error = upshot::DataLoss("the root");
  for (int i = 0; i < count; ++i) error = upshot::Aborted("layer %d", i).caused_by(error);
  return error;
}

bool holds_fatal(const Status& error) {
  if (error.ok()) return false;
  const std::vector<Status> members = error.errors();
  const bool is_join = members != std::vector{error};
  return error.code() == Code::Fatal || holds_fatal(error.cause()) ||
         (is_join && std::ranges::any_of(members, holds_fatal));
}

upshot::PortableError golden_error() {
  return {
      .code = Code::InvalidType,
      .message = "loading caf\u00e9.npy: got 3 bytes, need 64",
      .hint = "expected size == 64, but got 3 and 64",
      .details = {{"acme.com", "WRONG_BYTE_COUNT", {{"provided", "3"}, {"required", "64"}}},
                  {"acme.com", "SHARD", {{"name", "eu-1"}}},
                  {"upshot", "REQUEST", {{"id", "7"}, {"error_code", "1000"}, {"name", ""}}},
                  {"upshot", "RETRY_AFTER", {{"milliseconds", "1500"}}}},
      .error_detail = 0,
      .cause = {{.code = Code::Unknown,
                 .message = "disk 1; disk 2",
                 .joined = {{.code = Code::DataLoss, .message = "disk 1"},
                            {.code = Code::External, .message = "disk 2"}}}},
      .debug_lines = {"at   load.cc:12 in load"},
  };
}

std::string golden(const std::string& name) {
  std::ifstream file(GOLDEN_DIRECTORY "/" + name);
  if (!file) throw std::runtime_error("cannot read " + name);
  if (!name.ends_with(".hex")) return {std::istreambuf_iterator<char>(file), {}};
  std::string bytes;
  for (int byte = 0; file >> std::hex >> byte;) bytes += static_cast<char>(byte);
  return bytes;
}

std::string RandomErrors::text() {
  static const std::string kPieces[] = {"a",  "key", " ",  "%s",     "%",          ": ",      "; ",
                                        "\"", "\\",  "\n", "\u00e9", "\U0001F600", {"\0", 1}, "007"};
  std::string text;
  for (std::size_t count = below(4); count > 0; --count) text += kPieces[below(std::size(kPieces))];
  return parts_.trusted && below(8) == 0 ? text + "\xff" : text;
}

Status RandomErrors::root(int depth) {
  switch (below(depth > 0 ? 7 : 5)) {
    case 0:
      return WrongByteCount{static_cast<int>(random_()), 64};
    case 1:
      return OverQuota{text(),        static_cast<std::int8_t>(random_()),
                       random_(),     static_cast<double>(random_()) / 3e20,
                       below(2) == 0, static_cast<Tier>(below(2))};
    case 2:
      return upshot::RetryAfter{static_cast<std::int64_t>(below(5000))};
    case 3:
    case 4: {
      const auto code = static_cast<Code>(1 + below(19));
      return Status(code == Code::Fatal && !parts_.trusted ? Code::External : code, text());
    }
    default: {
      const Status first = next(depth - 1);
      return upshot::join(first, next(depth - 1));
    }
  }
}

Status RandomErrors::extend(const Status& error, int depth) {
  switch (below(parts_.debug ? 7 : 5)) {
    case 0:
      return error.context("in %s", text());
    case 1:
      return error.attach(Shard{text()});
    case 2:
      return error.attach(upshot::Request{random_()});
    case 3:
      return error.attach(upshot::Request{below(2) == 0 ? upshot::kUnknownRequestId : 7,
                                          static_cast<upshot::RequestErrorCode>(1000 * below(3)), text()});
    case 4:
      return error.attach(upshot::RetryAfter{static_cast<std::int64_t>(random_()) >> (below(2) * 50)});
    case 5:
      return check_rank(3, error);
    default:
      return depth > 0 ? error.caused_by(next(depth - 1)) : error;
  }
}

Status RandomErrors::next(int depth) {
  Status error = root(depth);
  for (std::size_t count = below(4); count > 0; --count) error = extend(error, depth);
  return error;
}
