// Converts between the payloads of an absl::Status and a PortableError. This is in a header because the
// caller's Abseil need not be the one that the library was built with.
#pragma once

#include <absl/status/status.h>
#include <absl/strings/cord.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "upshot/interop/internal/import.h"

namespace upshot::internal::v2 {

// Statuses that users have stored contain these two names, so they must not change.
UPSHOT_INTERNAL_HIDDEN inline constexpr char kPayloadUrl[] = "type.googleapis.com/upshot.PortableError";
UPSHOT_INTERNAL_HIDDEN inline constexpr char kAbseilCode[] = "ABSEIL_CODE";

// Makes a status with no source location. Newer Abseil would record a line of this header, which helps no
// reader.
template <class AbseilStatus = absl::Status>
AbseilStatus absl_without_location(int code, absl::string_view message) {
  if constexpr (requires { AbseilStatus(absl::StatusCode{}, message, {}); }) {
    return AbseilStatus(static_cast<absl::StatusCode>(code), message, {});
  } else {
    return AbseilStatus(static_cast<absl::StatusCode>(code), message);
  }
}

// If the detail keeps a payload or the raw code of a foreign status, puts that back and returns true.
inline bool restore_foreign(const PortableDetail& detail, absl::Status& out) {
  if (detail.domain != kOwnDomain) return false;
  const std::string* const url = detail.find("type_url");
  const std::string* const value = detail.find("value");
  if (value == nullptr) return false;
  if (int code = 0; detail.reason == kAbseilCode) {
    if (out.code() != absl::StatusCode::kUnknown || !absl::SimpleAtoi(*value, &code) ||
        absl_without_location(code, "").code() != absl::StatusCode::kUnknown) {
      return false;
    }
    absl::Status renumbered = absl_without_location(code, out.message());
    out.ForEachPayload([&](auto name, const absl::Cord& bytes) { renumbered.SetPayload(name, bytes); });
    out = std::move(renumbered);
    return true;
  }
  std::string name;
  std::string bytes;
  if (detail.reason != kAbseilPayload || url == nullptr || !absl::CUnescape(*url, &name) ||
      name == kPayloadUrl || !absl::CUnescape(*value, &bytes)) {
    return false;
  }
  out.SetPayload(name, absl::Cord(absl::string_view(bytes)));
  return true;
}

template <class AbseilStatus>
concept HasLocations = requires(AbseilStatus status) { status.AddSourceLocation(std::source_location()); };

template <class AbseilStatus>
void export_places([[maybe_unused]] const Status& status, [[maybe_unused]] AbseilStatus& out) {
  if constexpr (HasLocations<AbseilStatus>) {
    internal::for_each_place(status, [&](std::source_location place) { out.AddSourceLocation(place); });
  }
}

// Imports the error with Abseil's source locations. The first is the origin, and the others are hops. `here`,
// the place of the conversion, is the last hop, or the origin if there are no locations.
template <class AbseilStatus>
Status import_with_places(const PortableError& error, [[maybe_unused]] const AbseilStatus& status,
                          const Location& here) {
  if constexpr (HasLocations<AbseilStatus>) {
    Status imported;
    for (const auto& each : status.GetSourceLocations()) {
      const Location place(each.file_name(), static_cast<int>(each.line()), each.function_name());
      // with_origin() adds the origin as a layer, so that a macro does not replace it with its own place.
      imported = UPSHOT_INTERNAL_IS_OK(imported) ? import_at(error, {}).with_origin(place)
                                                 : imported.with_hop(place);
    }
    if (!UPSHOT_INTERNAL_IS_OK(imported)) return here.line() != 0 ? imported.with_hop(here) : imported;
  }
  return import_at(error, here);
}

inline absl::Status export_to_absl(const Status& status) {
  const Code code = canonical(status.code());
  absl::Status out = absl_without_location(static_cast<int>(code), status.message());
  if (is_code_and_message(status)) {
    internal::export_places(status, out);
    return out;
  }
  PortableError error = to_portable(status);
  const std::optional<std::size_t> itself = std::exchange(error.error_detail, {});
  std::size_t kept = 0;
  for (std::size_t i = 0; i < error.details.size(); ++i) {
    if (restore_foreign(error.details[i], out)) continue;
    if (itself == i) error.error_detail = kept;
    if (kept != i) error.details[kept] = std::move(error.details[i]);
    ++kept;
  }
  error.details.resize(kept);
  internal::export_places(status, out);
  if (kept == 0 && error == PortableError{.code = code, .message = error.message}) return out;
  if (const std::string bytes = to_bytes(error); !bytes.empty()) {
    out.SetPayload(kPayloadUrl, absl::Cord(absl::string_view(bytes)));
  }
  return out;
}

// Code that uses Abseil may have reworded a status or changed its code, and copied Upshot's payload along.
// The newer code and message then win over the payload's.
inline void let_outer_win(PortableError& error, Code code, const std::string& message) {
  if (canonical(error.code) != code) {
    error.code = code;
    error.error_detail.reset();
  }
  if (error.message == message && error.hint.empty()) return;
  // If memory ran out, `inner` may be too short, and it then proves nothing that `message` ends with it.
  const std::string inner = from_portable(error).message();
  if (inner.size() >= error.message.size() && message.ends_with(inner)) {
    error.message.insert(0, message, 0, message.size() - inner.size());
  } else {
    error.message = message;
    error.hint.clear();
  }
}

inline Status import_from_absl(const absl::Status& status, std::source_location origin) {
  const auto code = static_cast<Code>(status.code());
  PortableError error{.code = code, .message = std::string(status.message())};
  if (const auto payload = status.GetPayload(kPayloadUrl)) {
    if (std::optional<PortableError> own = from_bytes(std::string(*payload))) {
      let_outer_win(*own, code, error.message);
      error = std::move(*own);
    }
  }
  if (status.raw_code() != static_cast<int>(code)) {
    error.details.push_back(
        {std::string(kOwnDomain), kAbseilCode, {{"value", upshot::format("%d", status.raw_code())}}});
  }
  status.ForEachPayload([&](absl::string_view url, const absl::Cord& bytes) {
    if (url == kPayloadUrl) return;
    error.details.push_back(
        {std::string(kOwnDomain),
         std::string(kAbseilPayload),
         {{"type_url", absl::CEscape(url)}, {"value", absl::CEscape(std::string(bytes))}}});
  });
  return internal::import_with_places(error, status, origin);
}

}  // namespace upshot::internal::v2
