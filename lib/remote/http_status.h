// What the number of an HTTP response means.
#pragma once

#include <string>
#include <string_view>

#include "upshot/code.h"

namespace upshot::internal::v2 {

struct HttpStatus {
  int number;
  Code code;  // When the body gives none that agrees.
  std::string_view phrase = {};

  static HttpStatus of(int number);

  // Whether a body may give that code. Success never may.
  bool allows(Code given) const;
  // "HTTP 404 Not Found".
  std::string line() const;
};

}  // namespace upshot::internal::v2
