// A key-value store over gRPC. It prints its address, and serves until its standard input ends.
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <store.grpc.pb.h>
#include <upshot/interop/grpc.h>
#include <upshot/upshot.h>

#include <atomic>
#include <iostream>
#include <limits>
#include <map>
#include <string>

#include "errors.h"

namespace {

constexpr std::size_t kLongestKey = 16;

class Service final : public store::Store::Service {
 public:
  // The macros reply with only what any client may see, which leaves out the message of a server's fault,
  // such as "warming up". So they print such an error to stderr, the first time that it happens.
  grpc::Status Get(grpc::ServerContext* /*context*/, const store::Key* key, store::Value* value) override {
    UPSHOT_RETURN_IF_ERROR(check_ready());
    value->set_text(UPSHOT_TRY(look_up(key->name())));
    return grpc::Status::OK;
  }

 private:
  // Turns the first two calls away, so that the client has something to retry.
  upshot::Status check_ready() {
    if (++calls_ <= 2) return upshot::Unavailable("warming up").attach(upshot::RetryAfter{10});
    return upshot::Ok();
  }

  upshot::Result<std::string> look_up(const std::string& key) const {
    UPSHOT_ENSURE(!key.empty(), upshot::InvalidArgument("the key is empty"));
    if (key.size() > kLongestKey) return store::KeyTooLong{key.size(), kLongestKey};
    const auto found = values_.find(key);
    if (found == values_.end()) return store::NoSuchKey{key};
    return found->second;
  }

  const std::map<std::string, std::string> values_ = {{"colour", "green"}};
  std::atomic<long> calls_ = 0;
};

}  // namespace

int main() {
  Service service;
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  const auto server = builder.RegisterService(&service).BuildAndStart();
  if (server == nullptr) return 1;
  std::cout << "127.0.0.1:" << port << '\n' << std::flush;
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  server->Shutdown();
}
