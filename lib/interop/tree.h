// The limits of a PortableError, and the names that its readers and writers share.
#pragma once

#include <cstddef>
#include <string_view>

#include "upshot/interop/internal/import.h"

namespace upshot::internal::v1 {

// The depth also bounds every recursion over a PortableError.
inline constexpr std::size_t kDeepestPortable = 100;
inline constexpr std::size_t kMostPortable = std::size_t{1} << 20;

// The message of the error that stands for those that were left out.
inline constexpr const char* kCutMessage = "[more errors were cut]";

inline bool is_own(const PortableDetail& detail, std::string_view reason) noexcept {
  return detail.domain == kOwnDomain && detail.reason == reason;
}

// from_portable(error, transport), for a caller whose stack starts at `caller`.
Status import_from_stranger(const PortableError& error, Code transport, const void* caller) noexcept;

}  // namespace upshot::internal::v1
