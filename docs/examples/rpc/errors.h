// The errors of the store's API. The server and its clients share this header, and need no registration.
#pragma once

#include <upshot/error_spec.h>

#include <cstddef>
#include <string>

namespace store {

struct NoSuchKey {
  std::string key;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound,
                                          .format = "no key %s",
                                          .domain = "store.example.com",
                                          .reason = "NO_SUCH_KEY",
                                          .fields = "key"};
};

struct KeyTooLong {
  std::size_t size;
  std::size_t limit;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument,
                                          .format = "the key has %d bytes, and the limit is %d",
                                          .domain = "store.example.com",
                                          .reason = "KEY_TOO_LONG",
                                          .fields = "size, limit"};
};

}  // namespace store
