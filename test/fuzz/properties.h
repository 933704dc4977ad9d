// What the fuzzers check, beside what the sanitizers do.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>

#include "upshot/interop/portable.h"
#include "upshot/upshot.h"

inline constexpr upshot::SendOptions kTrusted{.to = upshot::Audience::Trusted};
inline constexpr upshot::SendOptions kDebug{.to = upshot::Audience::Debug};

// Each fuzzer defines this.
void fuzz(std::string_view input);

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one translation unit.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

inline void require(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: the property does not hold\n", where.file_name(), where.line());
  std::abort();
}

// The characters of a text, or nothing if it is no UTF-8. This shares no code with the library.
inline std::optional<std::u32string> characters_of(std::string_view text) {
  constexpr char32_t kLeast[] = {0, 0x80, 0x800, 0x10000};
  std::u32string characters;
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i++]);
    const int ones = std::countl_one(lead);
    if (ones == 1 || ones > 4) return std::nullopt;
    char32_t c = lead & (0x7fU >> ones);
    for (int more = 1; more < ones; ++more, ++i) {
      if (i == text.size() || (text[i] & 0xc0) != 0x80) return std::nullopt;
      c = c << 6 | static_cast<char32_t>(text[i] & 0x3f);
    }
    if (c < kLeast[ones == 0 ? 0 : ones - 1] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000))
      return std::nullopt;
    characters += c;
  }
  return characters;
}

// Calls f with the error, and with each cause and joined error at any depth.
template <class F>
void for_each_error(const upshot::PortableError& error, const F& f) {
  f(error);
  for (const upshot::PortableError& inner : error.cause) for_each_error(inner, f);
  for (const upshot::PortableError& inner : error.joined) for_each_error(inner, f);
}

// An error from outside can be read and copied in every way.
inline void check_usable(const upshot::Status& error) {
  require(!error.ok());
  require(error.detached() == error);
  require(error.redacted().code() == error.code());
  require(characters_of(error.report()).has_value());
  require(error.is<upshot::Request>() == error.as<upshot::Request>().has_value());
}

inline void check_from_a_peer(const upshot::Status& error) {
  check_usable(error);
  for_each_error(upshot::to_portable(error), [](const upshot::PortableError& each) {
    require(each.code != upshot::Code::Ok && each.code != upshot::Code::Fatal);
  });
  for_each_error(upshot::to_portable(error, kTrusted), [](const upshot::PortableError& each) {
    require(each.hint.empty() && each.cause.empty() && each.debug_lines.empty());
    require(characters_of(each.message).has_value());
  });
  for_each_error(upshot::to_portable(error, {}), [](const upshot::PortableError& each) {
    require(each.message == upshot::error_name(each.code) && each.details.empty());
  });
}
