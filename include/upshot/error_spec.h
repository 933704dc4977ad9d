// A typed error is a plain struct with a `spec`:
//
//   struct WrongByteCount {
//     int provided;
//     int required;
//     static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument,
//                                             .format = "got %d bytes, need %d"};
//   };
//
// It has at most 16 fields. Each can be copied, has ==, and owns its data: no C arrays, references,
// `const char*`, string_view or span, not even inside a struct of your own. Upshot compares and hashes it by
// those fields.
#pragma once

#include "upshot/code.h"

namespace upshot {

struct ErrorSpec {
  Code code = Code::Unknown;  // Anything but Ok.

  // The message, with the fields in order as its arguments. A member `std::string describe() const`
  // may stand in for it.
  const char* format = nullptr;

  // These three name the error, so that it is still found after it crossed to another process or language.
  // Types with one name count as versions of one error. Each field of a named error is a std::string, a
  // number, a bool, an enum, or a std::vector of one of the last three.
  const char* domain = nullptr;  // Who defines it: "acme.com".
  const char* reason = nullptr;  // Unique in the domain, and 3 to 63 of A-Z, 0-9 and _: "WRONG_BYTE_COUNT".
  const char* fields = nullptr;  // A name for each field: "provided, required".
};

}  // namespace upshot
