// A C++ client. It prints each outcome to stdout, and the report of each error to stderr.
#include <upshot/upshot.h>

#include <cmath>
#include <iostream>

#include "runtime.h"

std::string advice(const runtime::BadRequest& mistake) {
  return upshot::match(
      mistake,  //
      [](const runtime::NoSuchSignature& e) { return "export the model with " + e.name; },
      [](const runtime::NoSuchInput& e) { return upshot::format("rename %s to one of %s", e.name, e.valid); },
      [](const runtime::MissingInput& e) { return "add " + e.name; },
      [](const runtime::WrongDType& e) { return upshot::format("convert it to %s", e.required); },
      [](const runtime::WrongByteCount& e) { return upshot::format("send %d bytes", e.required); });
}

void ask(runtime::Runtime& model, const std::string& signature, const runtime::Inputs& inputs) {
  try {
    const float answer = model.run(signature, inputs);
    std::cout << signature << " gave " << answer << "\n";
  } catch (const runtime::Error& e) {
    const auto request = e.status().as<upshot::Request>();
    std::cout << (request ? upshot::format("request %d", request->id) : "the runtime")
              << " failed: " << e.what() << "\n";
    if (const auto mistake = e.status().as<runtime::BadRequest>())
      std::cout << "  so " << advice(*mistake) << "\n";
    std::cerr << e.status().report();  // The error arose on a worker, and its traces show who waited for it.
  }
}

int main() {
  const float numbers[] = {1, 2, 3};
  const float too_large[] = {1, 2, INFINITY};
  const runtime::Tensor x = {runtime::DType::Float32, std::as_bytes(std::span(numbers))};

  runtime::Runtime model(2);
  ask(model, "sum", {{"x", x}});
  ask(model, "median", {{"x", x}});
  ask(model, "dot", {{"x", x}, {"bias", x}});
  ask(model, "dot", {{"x", x}});
  ask(model, "sum", {{"x", {runtime::DType::Int32, x.bytes}}});
  ask(model, "sum", {{"x", {x.dtype, x.bytes.first(8)}}});
  ask(model, "dot", {{"x", x}, {"weights", x}});
  ask(model, "sum", {{"x", {x.dtype, std::as_bytes(std::span(too_large))}}});
  ask(model, "sum", {{"x", x}});
}
