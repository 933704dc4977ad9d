// A typed error is a plain struct with a `spec`:
//
//   struct WrongByteCount {
//     int provided;
//     int required;
//     static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument,
//                                             .format = "got %d bytes, need %d"};
//   };
//
// The struct has at most 16 fields. Each field must be copyable, have ==, and own its data: no C arrays,
// references, `const char*`, string_view or span, not even inside a struct of your own. Upshot compares and
// hashes a typed error by its fields.
#pragma once

#include "upshot/code.h"

namespace upshot {

struct ErrorSpec {
  Code code = Code::Unknown;  // Anything but Ok.

  // The format of the message, whose arguments are the struct's fields in order. This may be null if the
  // struct has a member `std::string describe() const`, which then gives the message.
  const char* format = nullptr;

  // These three are optional. They name the error, so that it is still found after it has crossed to another
  // process or language. Types with the same domain and reason count as versions of one error. Each field of
  // a named error must be a std::string, a number, a bool, an enum, or a std::vector of one of those.
  const char* domain = nullptr;  // Who defines it: "acme.com".
  const char* reason = nullptr;  // Unique in the domain, and 3 to 63 of A-Z, 0-9 and _: "WRONG_BYTE_COUNT".
  const char* fields = nullptr;  // A name for each field: "provided, required".
};

}  // namespace upshot
