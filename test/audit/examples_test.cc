// The audit of the examples. Each is included whole, with another name for its main().
#include "support.h"
#include "upshot/testing/audit.h"

// Only main() may end without a return.
#pragma GCC diagnostic ignored "-Wreturn-type"
// NOLINTBEGIN(bugprone-suspicious-include)
#define main check_npy_main
#include "../../docs/examples/check_npy.cc"
#undef main
#define main batch_server_main
#include "../../docs/examples/batch_server.cc"
#undef main
#if __has_include(<boost/asio/co_spawn.hpp>)
#define main asio_lookup_main
#include "../../docs/examples/asio_lookup.cc"
#undef main
#endif
// NOLINTEND(bugprone-suspicious-include)

namespace {

using upshot::testing::Fate;

// Returns how many steps there are.
template <class F>
std::size_t check_every_step_is_returned(F f) {
  const upshot::testing::UnreadErrors unread;
  const upshot::testing::Audit audit = upshot::testing::fail_each_step_forked(f, std::chrono::minutes(1));
  INFO(upshot::format("%v", audit));
  CHECK(audit.clean.ok());
  CHECK(audit.count(Fate::Returned) == audit.steps.size());
  CHECK(upshot::format("%v", unread.errors()) == "[]");
  return audit.steps.size();
}

}  // namespace

TEST_CASE("the file checker returns every error") {
  CHECK(check_every_step_is_returned([] {
          std::istringstream in = sample("<f4", "(1, 3, 224, 224)", npy::kDataBytes);
          npy::require_input(in);
        }) == 10);
}

TEST_CASE("the batch server hands every error to its client") {
  CHECK(check_every_step_is_returned([] {
          std::promise<int> reply;
          std::future<int> answer = reply.get_future();
          const std::jthread worker(server::work, server::Job{1, "4"}, std::move(reply));
          return answer.get();
        }) == 3);
}

#if __has_include(<boost/asio/co_spawn.hpp>)
TEST_CASE("the Asio client and server each return every error") {
  CHECK(check_every_step_is_returned([] {
          asio::io_context io;
          tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
          Status outcome;
          const auto keep = [&](const std::exception_ptr& thrown, const auto& result) {
            outcome = upshot::join(outcome, upshot::from_exception(thrown), result);
          };
          acceptor.async_accept([&](error_code code, tcp::socket socket) {
            if (!code) co_spawn(io, answer(std::move(socket)), keep);
          });
          co_spawn(io, ask_within(acceptor.local_endpoint(), "colour", std::chrono::seconds(30)),
                   [&](const std::exception_ptr& thrown, const Result<std::string>& value) {
                     keep(thrown, value);
                     acceptor.close();
                   });
          io.run();
          return outcome;
        }) == 6);
}
#endif
