// The C++ edge, where an error becomes the library's own exception.
#include "runtime.h"

#include <upshot/exception.h>

#include "model.h"
#include "pool.h"

namespace runtime {

Runtime::Runtime(int workers) : pool_(std::make_unique<Pool>(workers)) {
  if (workers < 1) upshot::throw_error<Error>(upshot::InvalidArgument("cannot run on %d workers", workers));
}

Runtime::~Runtime() = default;

float Runtime::run(const std::string& signature, const Inputs& inputs) {
  auto answer = pool_->submit([&] { return evaluate(signature, inputs); });
  return upshot::value_or_throw<Error>(answer.get());
}

}  // namespace runtime
