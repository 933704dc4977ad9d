// The C++ end of grpc_python_test.py.
//
//   grpc_peer               serves until its standard input ends, and prints its port first
//   grpc_peer PORT METHOD   calls that port on 127.0.0.1, and prints what it finds in the error
#include <cstdio>
#include <iostream>
#include <limits>

#include "loopback.h"
#include "samples.h"
#include "upshot/interop/grpc.h"

using upshot::Status;

namespace {

grpc::Status answer(const std::string& method) {
  const Status typed = Status(WrongByteCount{3, 64}).context("loading caf\u00e9");
  const Status checked = failed_check().caused_by(upshot::DataLoss("disk 7"));
  if (method == "Typed")
    return upshot::to_grpc(typed.attach(upshot::Request{7}).attach(upshot::RetryAfter{1500}), kTrusted);
  if (method == "Huge") return upshot::to_grpc(typed.context(std::string(200'000, '%')), kTrusted);
  if (method == "Checked") return upshot::to_grpc(checked);
  if (method == "Debug") return upshot::to_grpc(checked, kDebug);
  if (method == "Fatal") return upshot::to_grpc(upshot::Fatal("bad \xff byte"), kTrusted);
  // "Sized_BYTE_COUNT_LIMIT" has a context of that many such bytes, and a limit unless that is 0.
  int byte = 0;
  std::size_t count = 0;
  std::size_t limit = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  if (std::sscanf(method.c_str(), "Sized_%d_%zu_%zu", &byte, &count, &limit) == 3) {
    const Status sized =
        typed.context(std::string(count, static_cast<char>(byte))).attach(upshot::Request{7});
    return upshot::to_grpc(sized.caused_by(checked), {.to = upshot::Audience::Debug, .max_bytes = limit});
  }
  // Any other method is a port, whose error is relayed.
  return upshot::to_grpc(upshot::from_grpc(call_loopback(std::stoi(method), "Rich")).context("relaying"),
                         kTrusted);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3) {
    const Status error = upshot::from_grpc(call_loopback(std::stoi(argv[1]), argv[2]));
    std::cout << error << '\n';
    if (const auto typed = error.as<WrongByteCount>()) std::cout << "required " << typed->required << '\n';
    if (const auto request = error.as<upshot::Request>()) std::cout << request->describe() << '\n';
    if (const auto retry = error.as<upshot::RetryAfter>())
      std::cout << "wait " << retry->milliseconds << '\n';
    return 0;
  }
  const LoopbackServer server(answer);
  std::cout << server.port() << '\n' << std::flush;
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
}
