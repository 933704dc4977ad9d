// Converts between a PortableError and a google.rpc.Status, as docs/formats.md describes. A part that a
// standard message can hold exactly is sent only in that message. The rest goes in one Any of Upshot's own.
#include <algorithm>
#include <utility>

#include "port/attempt.h"
#include "remote/google_rpc.h"
#include "text/ascii.h"
#include "text/base64.h"
#include "text/text.h"
#include "upshot/interop/internal/grpc_trailers.h"
#include "upshot/request.h"
#include "wire/fit.h"
#include "wire/protobuf.h"

namespace upshot::internal::v2 {
namespace {

// A proxy such as nginx has 4 KiB for all the headers of a response.
constexpr std::size_t kMostSent = 3840;
constexpr std::size_t kMostReceived = std::size_t{256} << 10;

enum StatusField : std::uint8_t { kCode = 1, kMessage, kDetails };
enum AnyField : std::uint8_t { kTypeUrl = 1, kValue };
enum DebugInfoField : std::uint8_t { kStackEntries = 1, kDetail };

using google_rpc::kErrorInfo;
using google_rpc::type_in;

constexpr std::string_view kDebugInfo = "google.rpc.DebugInfo";
constexpr std::string_view kOwnType = "upshot.PortableError";

// A twin is a standard message that shows one of Upshot's details to any client. It may not hold every field
// of the detail.
struct Twin {
  std::string_view type;
  std::string_view reason;
  std::optional<std::string> (*write)(const PortableDetail&);
  std::optional<PortableDetail> (*read)(std::string_view);
};

constexpr Twin kTwins[] = {
    {"google.rpc.RequestInfo", Request::spec.reason, google_rpc::write_request_info,
     google_rpc::read_request_info},
    {google_rpc::kRetryInfo, RetryAfter::spec.reason, google_rpc::write_retry_info,
     google_rpc::read_retry_info},
};

// A header's value may not begin or end with a space, so the call's message has none there.
std::string_view for_a_header(std::string_view message) { return ascii::trimmed(message, " "); }

const Twin* twin_of(std::string_view type) {
  const Twin* const twin = std::ranges::find(kTwins, type, &Twin::type);
  return twin != std::end(kTwins) ? twin : nullptr;
}

bool is_known(std::string_view type) {
  return type == kErrorInfo || type == kDebugInfo || type == kOwnType || twin_of(type) != nullptr;
}

// Returns the detail of Upshot's with this reason that as() would find: the typed error, or else the newest.
const PortableDetail* find_own(const PortableError& error, std::string_view reason) {
  const PortableDetail* found = nullptr;
  for (std::size_t i = 0; i < error.details.size(); ++i) {
    if (!is_own(error.details[i], reason)) continue;
    found = &error.details[i];
    if (error.error_detail == i) break;
  }
  return found;
}

std::optional<std::string> write_twin(const Twin& twin, const PortableError& error) {
  const PortableDetail* const detail = find_own(error, twin.reason);
  return detail != nullptr ? twin.write(*detail) : std::nullopt;
}

// Going out.

void put_any(std::string& out, std::string_view url, std::string_view value) {
  wire::put_message(out, kDetails, [&] {
    wire::put_text(out, kTypeUrl, url);
    wire::put_text(out, kValue, value);
  });
}

void put_known(std::string& out, std::string_view type, std::string_view value) {
  Text url;
  url.append("type.googleapis.com/");
  url.append(type);
  put_any(out, url.view(), value);
}

// Returns the detail that the twin holds in full, or null if there is none.
const PortableDetail* put_twin(std::string& out, const Twin& twin, const PortableError& error) {
  const std::optional<std::string> value = write_twin(twin, error);
  if (!value) return nullptr;
  put_known(out, twin.type, *value);
  const PortableDetail* const detail = find_own(error, twin.reason);
  const auto is_twin = [&](const PortableDetail& each) { return is_own(each, twin.reason); };
  return std::ranges::count_if(error.details, is_twin) == 1 && twin.read(*value) == *detail ? detail
                                                                                            : nullptr;
}

void put_error_info(std::string& out, const PortableError& error) {
  using google_rpc::write_error_info;
  put_known(out, kErrorInfo,
            error.error_detail
                ? write_error_info(error.details[*error.error_detail])
                : write_error_info({std::string(kOwnDomain), facts(canonical(error.code)).wire_name}));
}

// If the detail is a GRPC_DETAIL, which keeps an Any that a peer sent, writes that Any and returns true. A
// peer could forge such a detail, so one is never written as a type that Upshot writes itself.
bool put_relayed(std::string& out, const PortableDetail& detail) {
  const std::string* const url = detail.find("type_url");
  const std::string* const text = detail.find("value");
  if (!is_own(detail, kGrpcDetail) || url == nullptr || text == nullptr || is_known(type_in(*url)))
    return false;
  const std::optional<std::string> value = from_base64(*text);
  if (value) put_any(out, *url, *value);
  return value.has_value();
}

// The hint and the causes on one line, for clients that do not read Upshot's own message.
std::string debug_summary(const PortableError& error) {
  std::string text = error.hint;
  for (const PortableError* at = &error; !at->cause.empty();) {
    at = &at->cause[0];
    text.append(text.empty() ? "caused by " : "; caused by ").append(error_name(at->code));
    text.append(": ").append(at->message);
  }
  return text;
}

void put_debug_info(std::string& out, const PortableError& error) {
  std::string info;
  for (const std::string& line : error.debug_lines) wire::put_bytes(info, kStackEntries, line);
  wire::put_text(info, kDetail, debug_summary(error));
  if (!info.empty()) put_known(out, kDebugInfo, info);
}

// Writes what the standard messages do not hold in full, if there is any. `details` are the details among
// that.
void put_own(std::string& out, const PortableError& error, std::vector<PortableDetail> details) {
  const bool has_inner = !error.cause.empty() || !error.joined.empty();
  if (error.code == canonical(error.code) && error.hint.empty() && details.empty() && !has_inner) return;
  std::string own = encode_portable({.code = error.code, .hint = error.hint, .details = std::move(details)});
  put_inner_errors(own, error);
  put_known(out, kOwnType, own);
}

std::string encode_status(const PortableError& error) {
  std::string out;
  out.reserve(error.message.size() + wire::kUsualSize);
  wire::put_number(out, kCode, static_cast<std::uint64_t>(canonical(error.code)));
  wire::put_text(out, kMessage, error.message);
  const PortableDetail* in_twins[std::size(kTwins)];
  for (std::size_t i = 0; i < std::size(kTwins); ++i) in_twins[i] = put_twin(out, kTwins[i], error);
  put_error_info(out, error);
  std::vector<PortableDetail> rest;
  for (std::size_t i = 0; i < error.details.size(); ++i) {
    const PortableDetail& detail = error.details[i];
    const bool is_written = error.error_detail == i || std::ranges::count(in_twins, &detail) != 0;
    if (!is_written && !put_relayed(out, detail)) rest.push_back(detail);
  }
  put_debug_info(out, error);
  put_own(out, error, std::move(rest));
  return out;
}

// gRPC sends the message percent-encoded, and again inside the details, which are in base64.
std::size_t size_of_trailers(std::string_view message, std::string_view details) {
  std::size_t size = message.size() + (details.size() + 2) / 3 * 4;
  for (std::size_t at = 0; (at += ascii::printable_prefix<'%'>(message.substr(at))) < message.size(); ++at)
    size += 2;
  return size;
}

// Coming in. Each take_ function returns whether it could read its message.

bool take_error_info(std::string_view value, PortableError& error) {
  std::optional<PortableDetail> detail = google_rpc::read_error_info(value);
  if (!detail) return false;
  google_rpc::add_error_info(*std::move(detail), error);
  return true;
}

// An Upshot peer may send one detail twice: whole in the PortableError, and as this standard message. `shown`
// is the whole one in the form of that message, so that the duplicate can be skipped.
bool take_twin(const Twin& twin, const std::optional<std::string>& shown, std::string_view value,
               PortableError& error) {
  std::optional<PortableDetail> detail = twin.read(value);
  if (!detail) return false;
  if (twin.write(*detail) != shown) error.details.push_back(*std::move(detail));
  return true;
}

bool take_debug_info(std::string_view value, PortableError& error) {
  std::string_view summary;
  wire::Reader reader(value);
  for (wire::Field field; reader.next(field);) {
    if (field.is_bytes(kStackEntries)) error.debug_lines.emplace_back(field.bytes);
    if (field.is_bytes(kDetail)) summary = field.bytes;
  }
  if (!summary.empty() && error.hint.empty() && error.cause.empty()) error.debug_lines.emplace_back(summary);
  return reader.ok();
}

bool take_own(std::string_view value, PortableError& error) {
  bool is_too_deep = false;
  std::optional<PortableError> own = decode_portable(value, is_too_deep);
  if (is_too_deep) error.debug_lines.push_back(upshot::format("sent %s", kTooDeep));
  if (!own) return false;
  error = *std::move(own);
  return true;
}

struct RpcStatus {
  int code = 0;
  std::string_view message;
  std::vector<wire::Pair> anys;  // The type and the value of each.
};

std::optional<RpcStatus> read_rpc_status(std::string_view bytes) {
  RpcStatus status;
  wire::Reader reader(bytes);
  for (wire::Field field; reader.next(field);) {
    if (field.is_number(kCode)) status.code = field.int32();
    if (field.is_bytes(kMessage)) status.message = field.bytes;
    if (!field.is_bytes(kDetails)) continue;
    const std::optional<wire::Pair> any = wire::read_pair(field.bytes);
    if (!any) return std::nullopt;
    status.anys.push_back(*any);
  }
  return reader.ok() ? std::optional(std::move(status)) : std::nullopt;
}

PortableError decode_status(int code, std::string_view bytes) {
  if (bytes.size() > kMostReceived)
    return {.debug_lines = {"sent over 256 KiB of details, which were ignored"}};
  const std::optional<RpcStatus> status = read_rpc_status(bytes);
  if (!status) return {.debug_lines = {"sent garbled details, which were ignored"}};

  PortableError error;
  const auto take_each = [&](std::string_view type, const auto& take) {
    for (const auto& [url, value] : status->anys) {
      if (type_in(url) == type && !take(value, error))
        error.debug_lines.push_back(upshot::format("sent an unreadable %s, which was ignored", type));
    }
  };
  take_each(kOwnType, take_own);
  take_each(kErrorInfo, take_error_info);
  for (const Twin& twin : kTwins) {
    const std::optional<std::string> shown = write_twin(twin, error);
    take_each(twin.type, [&](std::string_view value, PortableError& into) {
      return take_twin(twin, shown, value, into);
    });
  }
  take_each(kDebugInfo, take_debug_info);
  for (const auto& [url, value] : status->anys) {
    if (is_known(type_in(url))) continue;
    error.details.push_back({std::string(kOwnDomain),
                             std::string(kGrpcDetail),
                             {{"type_url", std::string(url)}, {"value", to_base64(value)}}});
  }
  // If a relay has changed the code and copied the details, they describe some earlier error.
  if (status->code != code) error.error_detail.reset();
  error.message = status->message;
  return error;
}

}  // namespace

void write_grpc(const Status& error, SendOptions options, TakeTrailers send) noexcept {
  attempt([&] {
    PortableError portable = export_for(error, options.to);
    const std::size_t most = options.max_bytes != 0 ? options.max_bytes : kMostSent;
    std::string details;
    const auto fits = [&](const PortableError& trial) {
      if (trial.message.size() > most) return false;
      details = encode_status(trial);
      return size_of_trailers(trial.message, details) <= most;
    };
    if (!make_fit(portable, fits)) details = encode_status(portable);
    send(for_a_header(portable.message), details);
  });
}

UPSHOT_INTERNAL_NOINLINE Status read_grpc(int code, Callback<TakeTrailers> receive) noexcept {
  const bool standard = code >= 0 && code <= static_cast<int>(Code::Unauthenticated);
  PortableError error;
  attempt([&] {
    receive([&](std::string_view message, std::string_view details) {
      attempt([&] { error = decode_status(code, details); });
      if (for_a_header(error.message) != message) error.message = message;
    });
  });
  return import_from_peer(error, standard ? static_cast<Code>(code) : Code::Unknown, UPSHOT_INTERNAL_CALLER);
}

}  // namespace upshot::internal::v2
