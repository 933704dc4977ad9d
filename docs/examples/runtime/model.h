// The model. Here, inside the library, errors are values.
#pragma once

#include <upshot/exception.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <valarray>

#include "runtime.h"

// This stands for another library, which throws. An infinite result plays the part of a hardware fault.
namespace vendor {

using Vector = std::valarray<float>;
struct DeviceLost : std::exception {};

inline float sum_of_products(const std::vector<Vector>& operands) {
  Vector product(1, operands.front().size());
  for (const Vector& operand : operands) product *= operand;
  if (std::isinf(product.sum())) throw DeviceLost();
  return product.sum();
}

}  // namespace vendor

namespace runtime {

// Each function declares only the cases that it can return. A smaller set converts to a larger one.

inline upshot::Result<std::vector<std::string>, NoSuchSignature> input_names(const std::string& signature) {
  if (signature == "sum") return std::vector<std::string>{"x"};
  if (signature == "dot") return std::vector<std::string>{"x", "weights"};
  return NoSuchSignature{signature};
}

inline upshot::Result<vendor::Vector, upshot::OneOf<WrongDType, WrongByteCount>> read(const Tensor& tensor) {
  vendor::Vector values(3);
  const std::size_t size = values.size() * sizeof(float);
  UPSHOT_ENSURE_EQ(tensor.dtype, DType::Float32, WrongDType{tensor.dtype, DType::Float32});
  UPSHOT_ENSURE_EQ(tensor.bytes.size(), size, WrongByteCount{tensor.bytes.size(), size});
  std::memcpy(&values[0], tensor.bytes.data(), size);
  return values;
}

inline upshot::Result<std::vector<vendor::Vector>, BadRequest> read_all(const std::string& signature,
                                                                        const Inputs& inputs) {
  const std::vector<std::string> names = UPSHOT_TRY(input_names(signature));
  for (const auto& [name, tensor] : inputs) {
    UPSHOT_ENSURE(std::ranges::find(names, name) != names.end(), NoSuchInput{name, names});
  }
  std::vector<vendor::Vector> operands;
  for (const std::string& name : names) {
    UPSHOT_ENSURE(inputs.contains(name), MissingInput{name});
    operands.push_back(UPSHOT_TRY(read(inputs.at(name))));
  }
  return operands;
}

// The device can fail too, so from here on the error is a Status.
inline upshot::Result<float> evaluate(const std::string& signature, const Inputs& inputs) {
  const auto operands = UPSHOT_TRY_WITH(read_all(signature, inputs), "running %s", signature);
  return upshot::catching([&] { return vendor::sum_of_products(operands); },
                          [](const vendor::DeviceLost&) { return upshot::Fatal("the device is lost"); });
}

}  // namespace runtime
