// A server and a client on Boost.Asio's coroutines, on the loopback address. The client meets a value, a
// typed error from the server, a timeout, a cancellation and a refused connection.
#include <upshot/exception.h>
#include <upshot/interop/boost.h>
#include <upshot/interop/portable.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <chrono>
#include <iostream>
#include <memory>

namespace {

namespace asio = boost::asio;
using asio::awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using std::chrono::milliseconds;
using upshot::Result;
using upshot::Status;

// This error has a domain and a reason, so the client can match it as the same struct.
struct NoSuchKey {
  std::string key;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound,
                                          .format = "no key %s",
                                          .domain = "example.com",
                                          .reason = "NO_SUCH_KEY",
                                          .fields = "key"};
};

// Each side sends one message, and then closes its half of the connection.

constexpr std::size_t kLongestMessage = 4096;

awaitable<Status> send(tcp::socket& socket, std::string message) {
  error_code code;
  co_await asio::async_write(socket, asio::buffer(message), redirect_error(asio::use_awaitable, code));
  UPSHOT_CO_RETURN_IF_ERROR_WITH(code, "sending %d bytes", message.size());
  co_return upshot::catching([&] { socket.shutdown(tcp::socket::shutdown_send); }, upshot::boost_errors);
}

awaitable<Result<std::string>> receive(tcp::socket& socket) {
  std::string message;
  error_code code;
  co_await asio::async_read(socket, asio::dynamic_buffer(message, kLongestMessage + 1),
                            redirect_error(asio::use_awaitable, code));
  if (code != asio::error::eof) UPSHOT_CO_RETURN_IF_ERROR(code) << "receiving";
  UPSHOT_CO_ENSURE_LE(message.size(), kLongestMessage, upshot::ResourceExhausted("the message is too long"));
  co_return message;
}

// The server. A reply is '+' and a value, or '-' and an encoded error, with only what any client may see.

Result<std::string> look_up(const std::string& key) {
  if (key == "colour") return "teal";
  return NoSuchKey{key};
}

awaitable<Status> answer(tcp::socket socket) {
  UPSHOT_CO_ASSIGN_OR_RETURN(const std::string key, co_await receive(socket));
  if (key == "slow") {
    asio::steady_timer delay(socket.get_executor(), std::chrono::hours(1));
    co_await delay.async_wait(asio::use_awaitable);
  }
  const Result<std::string> value = look_up(key);
  std::string reply = value.ok() ? "+" + *value : "-" + to_bytes(upshot::to_portable(value.error(), {}));
  const Status sent = co_await send(socket, std::move(reply));
  co_return value.status().also(sent);  // serve() logs the whole error.
}

awaitable<void> serve(tcp::acceptor& acceptor) {
  const auto log = [](const std::exception_ptr& thrown, const Status& outcome) {
    const Status error = upshot::from_exception(thrown, upshot::boost_errors).also(outcome);
    if (!error.ok()) std::cerr << "server: " << error.report();
  };
  for (;;) {
    tcp::socket socket = co_await acceptor.async_accept(asio::use_awaitable);
    co_spawn(acceptor.get_executor(), answer(std::move(socket)), log);
  }
}

// The client.

awaitable<Result<std::string>> ask(tcp::socket& socket, tcp::endpoint server, std::string key) {
  error_code code;
  co_await socket.async_connect(server, redirect_error(asio::use_awaitable, code));
  UPSHOT_CO_RETURN_IF_ERROR_WITH(code, "connecting to %s", server.address());
  UPSHOT_CO_RETURN_IF_ERROR(co_await send(socket, key));
  UPSHOT_CO_ASSIGN_OR_RETURN_WITH(const std::string reply, co_await receive(socket), "asking for %s", key);
  if (reply.starts_with('+')) co_return reply.substr(1);
  UPSHOT_CO_ENSURE(reply.starts_with('-'), upshot::DataLoss("the reply has no sign"));
  const auto error = upshot::from_bytes(std::string_view(reply).substr(1));
  UPSHOT_CO_ENSURE(error.has_value(), upshot::DataLoss("the error in the reply is garbled"));
  co_return upshot::from_portable(*error, error->code);
}

// Closes the socket when the time is up, which cancels the operation that is waiting on it.
awaitable<Result<std::string>> ask_until(tcp::endpoint server, std::string key, milliseconds limit) {
  const auto executor = co_await asio::this_coro::executor;
  const auto socket = std::make_shared<tcp::socket>(executor);
  asio::steady_timer timer(executor, limit);
  timer.async_wait([socket](error_code stopped) {
    if (!stopped) socket->close();
  });
  co_return co_await ask(*socket, server, std::move(key));
}

// Reports that cancellation as a timeout, which is what it means to a caller that set a deadline.
awaitable<Result<std::string>> ask_within(tcp::endpoint server, std::string key, milliseconds limit) {
  Result<std::string> value = co_await ask_until(server, std::move(key), limit);
  if (value.code() != upshot::Code::Cancelled) co_return value;
  co_return upshot::ExecutionTimeout("no reply in %d ms", limit.count()).caused_by(value.error());
}

void show(const Result<std::string>& value) {
  std::cout << upshot::match(
                   value, [](const std::string& text) { return "value: " + text; },
                   [](const NoSuchKey& e) { return "the server lacks " + e.key; },
                   [](const Status& other) { return other.to_string(); })
            << "\n";
}

awaitable<Result<int>> run_client(tcp::acceptor& acceptor) {
  const tcp::endpoint server = acceptor.local_endpoint();
  const milliseconds patient(60'000);
  const milliseconds hasty(200);
  show(co_await ask_within(server, "colour", patient));
  show(co_await ask_within(server, "flavour", patient));
  show(co_await ask_within(server, "slow", hasty));
  show(co_await ask_until(server, "slow", hasty));
  acceptor.close();
  show(co_await ask_within(server, "colour", patient));
  co_return 5;
}

}  // namespace

int main() {
  asio::io_context io;
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  co_spawn(io, serve(acceptor), asio::detached);

  // Asio gives a handler either an exception or the coroutine's value.
  Result<int> requests;
  co_spawn(io, run_client(acceptor), [&](const std::exception_ptr& thrown, Result<int> outcome) {
    requests = thrown ? upshot::from_exception(thrown, upshot::boost_errors) : std::move(outcome);
    io.stop();
  });
  io.run();
  std::cout << "requests: " << requests << "\n";
  return requests.ok() ? 0 : 1;
}
