// The byte encoding of a PortableError. Stored errors depend on it: docs/formats.md has its schema and
// says how it may grow.
#include <span>

#include "port/attempt.h"
#include "wire/protobuf.h"
#include "wire/tree.h"

namespace upshot {
namespace internal::v2::portable_bytes {
namespace {

enum ErrorField : std::uint8_t {
  kCode = 1,
  kMessage,
  kHint,
  kDetails,
  kErrorDetail,
  kCause,
  kJoined,
  kDebugLines
};
enum DetailField : std::uint8_t { kDomain = 1, kReason, kFields };
enum PairField : std::uint8_t { kName = 1, kValue };

void put_detail(std::string& out, const PortableDetail& detail) {
  wire::put_text(out, kDomain, detail.domain);
  wire::put_text(out, kReason, detail.reason);
  for (const auto& field : detail.fields) {
    wire::put_message(out, kFields, [&] {
      wire::put_text(out, kName, field.first);
      wire::put_text(out, kValue, field.second);
    });
  }
}

void put_error(std::string& out, const PortableError& error) {
  wire::put_number(out, kCode, static_cast<std::uint64_t>(error.code));
  wire::put_text(out, kMessage, error.message);
  wire::put_text(out, kHint, error.hint);
  for (const PortableDetail& detail : error.details)
    wire::put_message(out, kDetails, [&] { put_detail(out, detail); });
  if (error.error_detail) wire::put_number(out, kErrorDetail, *error.error_detail);
  put_inner_errors(out, error);
  for (const std::string& line : error.debug_lines) wire::put_bytes(out, kDebugLines, line);
}

bool decode(std::string_view bytes, PortableDetail& detail) {
  wire::Reader reader(bytes);
  for (wire::Field field; reader.next(field);) {
    if (field.is_bytes(kDomain)) detail.domain = field.bytes;
    if (field.is_bytes(kReason)) detail.reason = field.bytes;
    if (!field.is_bytes(kFields)) continue;
    const std::optional<wire::Pair> pair = wire::read_pair(field.bytes);
    if (!pair) return false;
    detail.fields.emplace_back(*pair);
  }
  return reader.ok();
}

struct Progress {
  std::size_t count = 0;  // How many errors have been read.
  bool is_too_deep = false;
};

// As in protobuf, a field that holds one message may come in several pieces, which merge.
bool decode(std::span<const std::string_view> pieces, PortableError& error, std::size_t depth,
            Progress& progress) {
  progress.is_too_deep = depth > kDeepestPortable;
  if (progress.is_too_deep || ++progress.count > kMostPortableErrors) return false;
  bool has_code = false;
  std::size_t fields = 0;
  std::uint64_t error_detail = UINT64_MAX;
  std::vector<std::string_view> cause;
  for (const std::string_view piece : pieces) {
    wire::Reader reader(piece);
    for (wire::Field field; reader.next(field); ++fields) {
      has_code |= field.is_number(kCode);
      if (field.is_number(kCode)) error.code = code_from_int(field.int32()).value_or(Code::Unknown);
      if (field.is_bytes(kMessage)) error.message = field.bytes;
      if (field.is_bytes(kHint)) error.hint = field.bytes;
      if (field.is_number(kErrorDetail)) error_detail = field.number;
      if (field.is_bytes(kDebugLines)) error.debug_lines.emplace_back(field.bytes);
      if (field.is_bytes(kCause)) cause.push_back(field.bytes);
      if (field.is_bytes(kDetails) && !decode(field.bytes, error.details.emplace_back())) return false;
      if (field.is_bytes(kJoined) &&
          !decode({&field.bytes, 1}, error.joined.emplace_back(), depth + 1, progress)) {
        return false;
      }
    }
    if (!reader.ok()) return false;
  }
  if (!cause.empty() && !decode(cause, error.cause.emplace_back(), depth + 1, progress)) return false;
  if (error_detail < error.details.size()) error.error_detail = static_cast<std::size_t>(error_detail);
  // Success has no field but its code. With more fields, this must be an error whose code was damaged.
  if (depth == 1 && error.code == Code::Ok && fields > 1) return false;
  return has_code;
}

}  // namespace
}  // namespace internal::v2::portable_bytes

std::string internal::v2::encode_portable(const PortableError& error) {
  std::string out;
  out.reserve(error.message.size() + wire::kUsualSize);
  portable_bytes::put_error(out, error);
  return out;
}

void internal::v2::put_inner_errors(std::string& out, const PortableError& error) {
  using namespace portable_bytes;
  if (!error.cause.empty()) wire::put_message(out, kCause, [&] { put_error(out, error.cause[0]); });
  for (const PortableError& member : error.joined)
    wire::put_message(out, kJoined, [&] { put_error(out, member); });
}

std::optional<PortableError> internal::v2::decode_portable(std::string_view bytes, bool& is_too_deep) {
  PortableError error;
  portable_bytes::Progress progress;
  const bool is_read = portable_bytes::decode({&bytes, 1}, error, 1, progress);
  is_too_deep = progress.is_too_deep;
  return is_read ? std::optional(std::move(error)) : std::nullopt;
}

std::string to_bytes(const PortableError& error) noexcept {
  return internal::attempt([&] { return internal::encode_portable(error); }, {});
}

std::optional<PortableError> from_bytes(std::string_view bytes) noexcept {
  bool is_too_deep = false;
  return internal::attempt([&] { return internal::decode_portable(bytes, is_too_deep); }, {});
}

}  // namespace upshot
