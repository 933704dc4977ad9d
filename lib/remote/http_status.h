// What the number of an HTTP response means.
#pragma once

#include <string>
#include <string_view>

#include "upshot/code.h"

namespace upshot::internal::v2 {

struct HttpStatus {
  int number;
  Code code;  // The code to use unless the body gives one that allows() accepts.
  std::string_view phrase = {};

  static HttpStatus of(int number);

  // Whether the body of a response with this status may give the error this code. Ok is never allowed.
  bool allows(Code given) const;
  // Returns a text such as "HTTP 404 Not Found".
  std::string line() const;
};

}  // namespace upshot::internal::v2
