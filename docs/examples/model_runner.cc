// A small model runner whose whole interface returns one closed set of errors, as a Rust library would
// return an enum. Add a case to runner::Error, and advice() stops compiling until it handles that too.
#include <upshot/upshot.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <numeric>
#include <span>
#include <unordered_map>

namespace runner {

using upshot::Code;
using upshot::ErrorSpec;
using upshot::OneOf;
using upshot::Result;

enum class Side { kInput, kOutput };
std::ostream& operator<<(std::ostream& out, Side side) {
  return out << (side == Side::kInput ? "input" : "output");
}

struct WrongElementCount {
  std::size_t provided;
  std::size_t required;
  static constexpr ErrorSpec spec{
      .code = Code::InvalidArgument,
      .format = "the data has %d elements and the tensor %d: resize the input to fit"};
};
struct UnsupportedDataType {
  static constexpr ErrorSpec spec{
      .code = Code::InvalidType,
      .format = "the tensor's data type is unsupported: convert the model to float32"};
};
struct NoSuchSignature {
  std::string key;
  static constexpr ErrorSpec spec{
      .code = Code::NotFound,
      .format = "no signature has the key '%s': use one that the model was exported with"};
};
struct NoSuchTensor {
  Side side;
  std::string name;
  static constexpr ErrorSpec spec{.code = Code::NotFound,
                                  .format = "there is no %s named '%s': check the model's signature"};
};
struct CannotResize {
  std::string name;
  static constexpr ErrorSpec spec{.code = Code::InvalidArgument,
                                  .format = "the input '%s' has a fixed size: export it with a dynamic one"};
};
struct CopyFailed {
  static constexpr ErrorSpec spec{
      .code = Code::Aborted, .format = "copying into the input failed: it was resized, so allocate again"};
};
struct AllocationFailed {
  static constexpr ErrorSpec spec{.code = Code::ResourceExhausted,
                                  .format = "allocating the tensors failed: use smaller inputs"};
};
struct RunFailed {
  std::string key;
  static constexpr ErrorSpec spec{.code = Code::Internal,
                                  .format = "running '%s' failed: check that no input is empty"};
};
struct NotAllocated {
  static constexpr ErrorSpec spec{.code = Code::PreconditionNotMet,
                                  .format = "the tensors are not allocated yet: call allocate() first"};
};

using Error = OneOf<WrongElementCount, UnsupportedDataType, NoSuchSignature, NoSuchTensor, CannotResize,
                    CopyFailed, AllocationFailed, RunFailed, NotAllocated>;

class Runner {
 public:
  // The private functions return smaller sets of errors, which convert to Error implicitly.
  Result<void, Error> resize(const std::string& name, std::size_t size) {
    Tensor& tensor = UPSHOT_TRY(find(Side::kInput, name));
    UPSHOT_ENSURE(tensor.resizable, CannotResize{name});
    tensor.size = size;
    return upshot::Ok();
  }

  Result<void, Error> allocate() { return allocate_tensors(); }

  Result<void, Error> set_input(const std::string& name, std::span<const float> data) {
    return copy(data, UPSHOT_TRY(find(Side::kInput, name)));
  }

  Result<void, Error> run(const std::string& key) {
    // If the tensors are not allocated, allocate and retry. That takes NotAllocated out of the set.
    const Result<void, OneOf<NoSuchSignature, RunFailed, AllocationFailed>> outcome = upshot::recover(
        run_if_allocated(key), [&](NotAllocated) -> Result<void, OneOf<AllocationFailed, RunFailed>> {
          UPSHOT_RETURN_IF_ERROR(allocate_tensors());
          return compute(key);
        });
    return outcome;
  }

  Result<float, Error> output(const std::string& name) {
    const Tensor& tensor = UPSHOT_TRY(find(Side::kOutput, name));
    UPSHOT_ENSURE(allocated_, NotAllocated{});
    return tensor.data[0];
  }

 private:
  struct Tensor {
    Side side;
    std::size_t size;
    bool resizable = false;
    bool is_float = true;
    std::vector<float> data = {};
  };

  // Each function below declares only the cases that it can return.

  Result<Tensor&, NoSuchTensor> find(Side side, const std::string& name) {
    const auto found = tensors_.find(name);
    if (found == tensors_.end() || found->second.side != side) return NoSuchTensor{side, name};
    return found->second;
  }

  Result<void, AllocationFailed> allocate_tensors() {
    for (auto& [name, tensor] : tensors_) {
      UPSHOT_ENSURE_LE(tensor.size, 1'000'000, AllocationFailed{});
      tensor.data.resize(tensor.size);
    }
    allocated_ = true;
    return upshot::Ok();
  }

  Result<void, OneOf<UnsupportedDataType, WrongElementCount, NotAllocated, CopyFailed>> copy(
      std::span<const float> data, Tensor& tensor) const {
    UPSHOT_ENSURE(tensor.is_float, UnsupportedDataType{});
    UPSHOT_ENSURE_EQ(data.size(), tensor.size, WrongElementCount{data.size(), tensor.size});
    UPSHOT_ENSURE(allocated_, NotAllocated{});
    UPSHOT_ENSURE_EQ(tensor.data.size(), tensor.size, CopyFailed{});
    std::ranges::copy(data, tensor.data.begin());
    return upshot::Ok();
  }

  Result<void, RunFailed> compute(const std::string& key) {
    const std::vector<float>& x = tensors_.at("x").data;
    UPSHOT_ENSURE(!x.empty(), RunFailed{key});
    tensors_.at("y").data[0] = std::accumulate(x.begin(), x.end(), 0.0F) / static_cast<float>(x.size());
    return upshot::Ok();
  }

  Result<void, OneOf<NoSuchSignature, NotAllocated, RunFailed>> run_if_allocated(const std::string& key) {
    UPSHOT_ENSURE(key == "mean", NoSuchSignature{key});
    UPSHOT_ENSURE(allocated_, NotAllocated{});
    return compute(key);
  }

  std::map<std::string, Tensor> tensors_ = {
      {"x", {.side = Side::kInput, .size = 2, .resizable = true}},
      {"mask", {.side = Side::kInput, .size = 2, .is_float = false}},
      {"y", {.side = Side::kOutput, .size = 1}},
  };
  bool allocated_ = false;
};

// This match must handle every case. If you leave one out, the compiler names it.
std::string advice(const Error& error) {
  return upshot::match(
      error, [](const WrongElementCount& e) { return upshot::format("send %d elements", e.required); },
      [](const NoSuchTensor& e) { return upshot::format("list the %ss", e.side); },
      [](const NoSuchSignature&) { return "list the signatures"; },
      [](const UnsupportedDataType&) { return "export the model again"; },
      [](const CannotResize&) { return "export the model again"; },
      [](const AllocationFailed&) { return "split the batch"; },
      [](const RunFailed&) { return "skip the batch"; }, [](const CopyFailed&) { return "allocate"; },
      [](const NotAllocated&) { return "allocate"; });
}

}  // namespace runner

int main() {
  runner::Runner model;
  std::unordered_map<runner::Error, int> counts;
  const auto attempt = [&](const auto& result) {
    if (result.ok()) return;
    std::cout << result.error() << "\n  so: " << advice(result.error()) << "\n";
    ++counts[result.error()];
  };

  const float three[] = {1, 2, 6};
  attempt(model.output("y"));
  attempt(model.run("mean"));  // This succeeds, because run() allocates the tensors.
  attempt(model.run("median"));
  attempt(model.run("median"));
  attempt(model.output("x"));
  attempt(model.set_input("mask", three));
  attempt(model.resize("mask", 3));
  attempt(model.set_input("x", three));
  for (const std::size_t size : {2'000'000UL, 0UL}) {
    attempt(model.resize("x", size));
    attempt(model.allocate());
    attempt(model.run("mean"));
  }
  attempt(model.resize("x", 3));
  attempt(model.set_input("x", three));

  std::cout << counts.size() << " different errors; 'median' was asked for "
            << counts[runner::NoSuchSignature{"median"}] << " times\n";
  if (model.set_input("x", three) == runner::CopyFailed{}) UPSHOT_CHECK_OK(model.allocate());
  UPSHOT_CHECK_OK(model.set_input("x", three));
  UPSHOT_CHECK_OK(model.run("mean"));
  std::cout << "mean: " << *model.output("y") << "\n";
}
