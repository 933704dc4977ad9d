#include "remote/google_rpc.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "remote/retry_after.h"
#include "upshot/request.h"
#include "wire/protobuf.h"
#include "wire/tree.h"

namespace upshot::internal::v2::google_rpc {
namespace {

enum ErrorInfoField : std::uint8_t { kReason = 1, kDomain, kMetadata };
enum MapEntryField : std::uint8_t { kKey = 1, kValue };
enum RequestInfoField : std::uint8_t { kRequestId = 1, kServingData };
enum RetryInfoField : std::uint8_t { kRetryDelay = 1 };
enum DurationField : std::uint8_t { kSeconds = 1, kNanos };

constexpr std::int64_t kMostSeconds = 315'576'000'000;  // The range of a google.protobuf.Duration.
constexpr std::int64_t kNanosPerMillisecond = 1'000'000;
constexpr std::int64_t kMostNanos = 999'999'999;

template <class T>
std::optional<T> number_in(const std::string* text) {
  T number{};
  if (text == nullptr || !parse_number(*text, number_to_argument(number).kind, sizeof number, &number))
    return std::nullopt;
  return number;
}

// Rounds up to whole milliseconds. Returns nothing if the numbers are outside the range of a Duration.
std::optional<PortableDetail> retry_after_for(std::int64_t seconds, std::int64_t nanos) {
  if (seconds < -kMostSeconds || seconds > kMostSeconds || nanos < -kMostNanos || nanos > kMostNanos) {
    return std::nullopt;
  }
  return retry_after_detail(seconds * 1000 + (nanos + kNanosPerMillisecond - 1) / kNanosPerMillisecond);
}

}  // namespace

void add_error_info(PortableDetail detail, PortableError& error) {
  if (detail.domain == kOwnDomain && code_from_name(detail.reason)) return;
  if (!error.error_detail) error.error_detail = error.details.size();
  error.details.push_back(std::move(detail));
}

std::string write_error_info(const PortableDetail& detail) {
  std::string out;
  out.reserve(wire::kUsualSize);
  wire::put_text(out, kReason, detail.reason);
  wire::put_text(out, kDomain, detail.domain);
  for (const auto& field : detail.fields) {
    wire::put_message(out, kMetadata, [&] {
      wire::put_bytes(out, kKey, field.first);
      wire::put_bytes(out, kValue, field.second);
    });
  }
  return out;
}

std::optional<PortableDetail> read_error_info(std::string_view bytes) {
  PortableDetail detail;
  std::map<std::string_view, std::size_t> places;  // As in any protobuf map, a key's last value counts.
  wire::Reader reader(bytes);
  for (wire::Field field; reader.next(field);) {
    if (field.is_bytes(kReason)) detail.reason = field.bytes;
    if (field.is_bytes(kDomain)) detail.domain = field.bytes;
    if (!field.is_bytes(kMetadata)) continue;
    const auto entry = wire::read_pair(field.bytes);
    if (!entry) return std::nullopt;
    const auto [place, is_new] = places.emplace(entry->first, detail.fields.size());
    if (is_new) detail.fields.emplace_back(entry->first, "");
    detail.fields[place->second].second = entry->second;
  }
  return reader.ok() ? std::optional(std::move(detail)) : std::nullopt;
}

std::optional<std::string> write_request_info(const PortableDetail& request) {
  const auto id = number_in<std::uint64_t>(request.find("id"));
  const std::string* const name = request.find("name");
  if (!id || name == nullptr) return std::nullopt;
  std::string out;
  wire::put_text(out, kRequestId, name->empty() && *id != kUnknownRequestId ? std::to_string(*id) : *name);
  if (const std::string* const data = request.find("serving_data")) wire::put_text(out, kServingData, *data);
  return out;
}

std::optional<PortableDetail> read_request_info(std::string_view bytes) {
  const auto info = wire::read_pair(bytes);
  if (!info) return std::nullopt;
  const std::string text(info->first);
  // Only a number that is written back the same is an id, so "007" stays a name.
  std::uint64_t id = number_in<std::uint64_t>(&text).value_or(kUnknownRequestId);
  if (std::to_string(id) != text) id = kUnknownRequestId;
  PortableDetail request{
      Request::spec.domain,
      Request::spec.reason,
      {{"id", std::to_string(id)}, {"error_code", "0"}, {"name", id == kUnknownRequestId ? text : ""}}};
  if (!info->second.empty()) request.fields.emplace_back("serving_data", info->second);
  return request;
}

std::optional<std::string> write_retry_info(const PortableDetail& retry_after) {
  const auto given = number_in<std::int64_t>(retry_after.find("milliseconds"));
  if (!given) return std::nullopt;
  const auto milliseconds =
      static_cast<std::uint64_t>(std::clamp<std::int64_t>(*given, 0, kMostSeconds * 1000));
  std::string delay;
  if (milliseconds >= 1000) wire::put_number(delay, kSeconds, milliseconds / 1000);
  if (milliseconds % 1000 != 0) wire::put_number(delay, kNanos, milliseconds % 1000 * kNanosPerMillisecond);
  std::string out;
  wire::put_bytes(out, kRetryDelay, delay);
  return out;
}

std::optional<PortableDetail> read_retry_info(std::string_view bytes) {
  std::int64_t seconds = 0;
  std::int64_t nanos = 0;
  wire::Reader reader(bytes);
  for (wire::Field field; reader.next(field);) {
    if (!field.is_bytes(kRetryDelay)) continue;
    wire::Reader delay(field.bytes);
    for (wire::Field part; delay.next(part);) {
      if (part.is_number(kSeconds)) seconds = static_cast<std::int64_t>(part.number);
      if (part.is_number(kNanos)) nanos = part.int32();
    }
    if (!delay.ok()) return std::nullopt;
  }
  return reader.ok() ? retry_after_for(seconds, nanos) : std::nullopt;
}

std::optional<PortableDetail> read_retry_delay(std::string_view text) {
  if (!text.ends_with('s')) return std::nullopt;
  text.remove_suffix(1);
  const std::string whole(text.substr(0, text.find('.')));
  std::string fraction(text.substr(std::min(whole.size() + 1, text.size())));
  if (fraction.size() > 9 || (whole + fraction).find_first_of(".eE") != std::string::npos)
    return std::nullopt;
  fraction.resize(9, '0');
  const auto seconds = number_in<std::int64_t>(&whole);
  const auto nanos = number_in<std::uint32_t>(&fraction);
  if (!seconds || !nanos) return std::nullopt;
  return retry_after_for(*seconds, text.starts_with('-') ? 0 : *nanos);
}

}  // namespace upshot::internal::v2::google_rpc
