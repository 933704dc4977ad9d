// The sample's own macros and factories, before it moves. The manual has the header that replaces this.
#pragma once

#include <cstdlib>
#include <sstream>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"

class StatusBuilder {
 public:
  explicit StatusBuilder(absl::Status status) : status_(std::move(status)) {}

  StatusBuilder&& operator<<(const auto& piece) && {
    pieces_ << piece;
    return std::move(*this);
  }
  operator absl::Status() const {
    const std::string context = pieces_.str().empty() ? "" : pieces_.str() + ": ";
    return {status_.code(), context + std::string(status_.message())};
  }

 private:
  absl::Status status_;
  std::ostringstream pieces_;
};

#define RETURN_IF_ERROR(x) \
  for (absl::Status failed = (x); !failed.ok();) return StatusBuilder(failed)
#define ASSIGN_OR_RETURN(lhs, x)        \
  auto held = (x);                      \
  if (!held.ok()) return held.status(); \
  lhs = *std::move(held)
#define RET_CHECK(condition) \
  while (!(condition)) return StatusBuilder(absl::InternalError("check failed (expected " #condition ")"))
#define RET_CHECK_EQ(a, b)                  \
  while ((a) != (b))                        \
  return StatusBuilder(absl::InternalError( \
      absl::StrFormat("check failed (expected %s, but got %d and %d)", #a " == " #b, a, b)))
#define CHECK_OK(x) ((x).ok() ? void() : std::abort())

template <class... Args>
absl::Status IoError(const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::UnavailableError(absl::StrFormat(format, args...));
}

inline absl::Status Corrupt(const std::string& file) { return absl::DataLossError(file + " is corrupt"); }
