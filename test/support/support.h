// Catch2, in either of its versions, and the errors that many tests share.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>
#include <string_view>

#include "upshot/upshot.h"

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Whether the text is `whole`, or a beginning of it with or without the mark of a cut.
inline bool is_start_of(std::string_view text, std::string_view whole) {
  constexpr std::string_view kMark = "... [cut]";
  if (text.ends_with(kMark)) text.remove_suffix(kMark.size());
  return whole.starts_with(text);
}

#ifdef __wasm__
inline constexpr bool kHasStacks = false;
#else
inline constexpr bool kHasStacks = true;
#endif

// The message of an error that had no memory for more than its code.
inline constexpr std::string_view kNoMemory = "(no memory for the message)";

struct WrongByteCount {
  int provided;
  int required;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument,
                                          .format = "got %d bytes, need %d",
                                          .domain = "acme.com",
                                          .reason = "WRONG_BYTE_COUNT",
                                          .fields = "provided, required"};
};

struct NoSuchKey {
  std::string key;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound, .format = "no key %s"};
};

struct NotReady {
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "not ready"};
};
