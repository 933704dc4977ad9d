// The C++ API of a small model runtime. docs/api.md walks through this folder.
#pragma once

#include <upshot/status.h>

#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "errors.h"

namespace runtime {

class Error : public std::runtime_error {
 public:
  explicit Error(const upshot::Status& status) : std::runtime_error(status.message()), status_(status) {}
  const upshot::Status& status() const { return status_; }

 private:
  upshot::Status status_;
};

struct Tensor {
  DType dtype;
  std::span<const std::byte> bytes;
};
using Inputs = std::map<std::string, Tensor>;

class Pool;

// Any number of threads may call run() at once. A failure is thrown as an Error.
class Runtime {
 public:
  explicit Runtime(int workers);
  ~Runtime();

  // Runs one of the model's signatures, which are its entry points, on a worker and waits for the answer.
  float run(const std::string& signature, const Inputs& inputs);

 private:
  std::unique_ptr<Pool> pool_;
};

}  // namespace runtime
