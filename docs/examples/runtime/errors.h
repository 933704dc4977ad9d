// The mistakes that a request can have. Each has a domain and a reason, by which a C caller finds it.
#pragma once

#include <upshot/one_of.h>

#include <cstddef>
#include <string>
#include <vector>

namespace runtime {

enum class DType { Float32, Int32 };

struct NoSuchSignature {
  std::string name;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound,
                                          .format = "there is no signature '%s'",
                                          .domain = "runtime.example.com",
                                          .reason = "NO_SUCH_SIGNATURE",
                                          .fields = "name"};
};

struct NoSuchInput {
  std::string name;
  std::vector<std::string> valid;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument,
                                          .format = "there is no input '%s', only %s",
                                          .domain = "runtime.example.com",
                                          .reason = "NO_SUCH_INPUT",
                                          .fields = "name, valid"};
};

struct MissingInput {
  std::string name;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument,
                                          .format = "the input '%s' is missing",
                                          .domain = "runtime.example.com",
                                          .reason = "MISSING_INPUT",
                                          .fields = "name"};
};

struct WrongDType {
  DType provided;
  DType required;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidType,
                                          .format = "got %s, need %s",
                                          .domain = "runtime.example.com",
                                          .reason = "WRONG_DTYPE",
                                          .fields = "provided, required"};
};

struct WrongByteCount {
  std::size_t provided;
  std::size_t required;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument,
                                          .format = "got %d bytes, need %d",
                                          .domain = "runtime.example.com",
                                          .reason = "WRONG_BYTE_COUNT",
                                          .fields = "provided, required"};
};

// Add a case here, and advice() in client.cc stops compiling until it handles that too.
using BadRequest = upshot::OneOf<NoSuchSignature, NoSuchInput, MissingInput, WrongDType, WrongByteCount>;

}  // namespace runtime
