// Real gRPC calls on 127.0.0.1. They carry no messages: the method's name says which error is wanted.
#pragma once

#include <grpcpp/support/status.h>

#include <functional>
#include <memory>
#include <string>

class LoopbackServer {
 public:
  using Handler = std::function<grpc::Status(const std::string& method)>;

  // Listens on a port that the system picks, until it is destroyed.
  explicit LoopbackServer(Handler handler);
  ~LoopbackServer();

  int port() const { return port_; }

 private:
  struct Running;
  std::unique_ptr<Running> running_;
  int port_ = 0;
};

// Calls /test.Peer/<method>.
grpc::Status call_loopback(int port, const std::string& method);
