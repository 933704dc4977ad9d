// Usage: client ADDRESS KEY...
// This client looks up each key. It matches the server's typed errors, and retries only on Unavailable.
#include <grpcpp/create_channel.h>
#include <store.grpc.pb.h>
#include <upshot/interop/grpc.h>
#include <upshot/upshot.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <thread>

#include "errors.h"

namespace {

constexpr int kMostAttempts = 5;

upshot::Result<std::string> get(store::Store::Stub& stub, const std::string& name) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(30));
  store::Key key;
  key.set_name(name);
  store::Value value;
  UPSHOT_RETURN_IF_ERROR(stub.Get(&context, key, &value));
  return value.text();
}

upshot::Result<std::string> get_with_retries(store::Store::Stub& stub, const std::string& name) {
  for (int attempt = 1;; ++attempt) {
    upshot::Result<std::string> value = get(stub, name);
    if (value.code() != upshot::Code::Unavailable) return value;
    if (attempt == kMostAttempts) return value.context("gave up after %d attempts", attempt);
    // The server may say how long to wait, but the client never waits more than two seconds.
    const auto asked = value.status().as<upshot::RetryAfter>().value_or(upshot::RetryAfter{50 << attempt});
    const std::int64_t milliseconds = std::min<std::int64_t>(asked.milliseconds, 2000);
    std::cout << value.code() << "; trying again in " << milliseconds << " ms\n";
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
  }
}

std::string describe(const upshot::Result<std::string>& value) {
  return upshot::match(
      value,  //
      [](const std::string& text) { return "found " + text; },
      [](const store::NoSuchKey& e) { return e.key + " is not set"; },
      [](const store::KeyTooLong& e) { return upshot::format("%d bytes too long", e.size - e.limit); },
      [](const upshot::Status& other) { return other.to_string(); });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "usage: client ADDRESS KEY...\n";
    return 2;
  }
  grpc::ChannelArguments direct;
  direct.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  store::Store::Stub stub(grpc::CreateCustomChannel(argv[1], grpc::InsecureChannelCredentials(), direct));
  for (int i = 2; i < argc; ++i) std::cout << describe(get_with_retries(stub, argv[i])) << '\n';
}
