#include "loopback.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <stdexcept>
#include <utility>

namespace {

class Reply final : public grpc::ServerGenericBidiReactor {
 public:
  explicit Reply(const grpc::Status& status) { Finish(status); }
  void OnDone() override { delete this; }
};

}  // namespace

struct LoopbackServer::Running final : grpc::CallbackGenericService {
  LoopbackServer::Handler handler;
  std::unique_ptr<grpc::Server> server;

  grpc::ServerGenericBidiReactor* CreateReactor(grpc::GenericCallbackServerContext* context) override {
    return new Reply(handler(context->method().substr(context->method().rfind('/') + 1)));
  }
};

LoopbackServer::LoopbackServer(Handler handler) : running_(std::make_unique<Running>()) {
  running_->handler = std::move(handler);
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
  running_->server = builder.RegisterCallbackGenericService(running_.get()).BuildAndStart();
  if (running_->server == nullptr) throw std::runtime_error("cannot listen on 127.0.0.1");
}

LoopbackServer::~LoopbackServer() { running_->server->Shutdown(); }

grpc::Status call_loopback(int port, const std::string& method) {
  grpc::ChannelArguments direct;
  direct.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  grpc::GenericStub stub(grpc::CreateCustomChannel("ipv4:127.0.0.1:" + std::to_string(port),
                                                   grpc::InsecureChannelCredentials(), direct));
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(60));
  const grpc::Slice nothing;
  const auto call =
      stub.PrepareUnaryCall(&context, "/test.Peer/" + method, grpc::ByteBuffer(&nothing, 1), &queue);
  grpc::ByteBuffer reply;
  grpc::Status status;
  call->StartCall();
  call->Finish(&reply, &status, nullptr);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  return status;
}
