// A place in the source, such as the origin of an error or one of its hops.
#pragma once

#include <source_location>

#include "upshot/internal/attributes.h"

namespace upshot {

// A place that is not known, as for an error from another process, has empty names and line 0.
class Location {
 public:
  constexpr Location() noexcept = default;
  constexpr Location(const char* file, int line, const char* function) noexcept
      : file_(file), function_(function), line_(line) {}
  constexpr Location(std::source_location place) noexcept
      : Location(place.file_name(), static_cast<int>(place.line()), place.function_name()) {}

  // The place of this call. As a default argument, it gives the place where that function is called.
  static constexpr Location current(std::source_location place = std::source_location::current()) noexcept {
    return place;
  }

  constexpr const char* file() const noexcept { return file_; }
  constexpr int line() const noexcept { return line_; }
  // The function's signature, as the compiler spells it.
  constexpr const char* function() const noexcept { return function_; }

 private:
  const char* file_ = "";
  const char* function_ = "";
  int line_ = 0;
};

}  // namespace upshot
