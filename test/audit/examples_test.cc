// The audit of the examples. Each is included whole, with another name for its main().
#include <algorithm>

#include "support.h"
#include "upshot/testing/audit.h"
#if defined(__linux__) && defined(__GLIBC__)
#include "upshot/testing/audit_io.h"
#define AUDITS_FILE_CALLS
#endif

// Only main() may end without a return.
#pragma GCC diagnostic ignored "-Wreturn-type"
// NOLINTBEGIN(bugprone-suspicious-include)
#define main check_npy_main
#include "../../docs/examples/check_npy.cc"
#undef main
#if __has_include(<boost/asio/co_spawn.hpp>)
#define main asio_lookup_main
#include "../../docs/examples/asio_lookup.cc"
#undef main
#endif
// NOLINTEND(bugprone-suspicious-include)
#include "../../docs/examples/runtime/pool.h"

namespace {

using upshot::testing::Fate;

// Returns how many steps there are.
template <class F>
std::size_t check_every_step_is_returned(F f) {
  const upshot::testing::UnreadErrors unread;
  const upshot::testing::Audit audit = upshot::testing::fail_each_step_forked(f, std::chrono::minutes(1));
  INFO(upshot::format("%v", audit));
  CHECK(audit.passed());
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

#ifdef AUDITS_FILE_CALLS
TEST_CASE("the file checker returns every error of a real file, but for the accepted one", "[lines]") {
  const std::string path = std::filesystem::temp_directory_path() / upshot::format("upshot-%d.npy", getpid());
  std::ofstream(path, std::ios::binary) << sample("<f4", "(1, 3, 224, 224)", npy::kDataBytes).str();
  const upshot::testing::Audit audit = upshot::testing::fail_each_step_forked(
      [&] { return npy::check_file(path); }, std::chrono::minutes(1), {.accepted = ACCEPTED_FOR_CHECK_NPY});
  std::filesystem::remove(path);
  INFO(upshot::format("%v", audit));
  CHECK(audit.passed());
  CHECK(std::ranges::count(audit.steps, true, &upshot::testing::Step::accepted) == 1);
  CHECK(std::ranges::count(audit.steps, std::string("read"), &upshot::testing::Step::call) > 0);
}
#endif

// The model's own errors are closed, and so are not steps. The work here has one in their place.
TEST_CASE("the runtime's pool hands a worker's error to the caller") {
  const auto work = []() -> upshot::Result<float> { return UPSHOT_TRY(upshot::Result<float>(6.0F)); };
  CHECK(check_every_step_is_returned([&] { return runtime::Pool(1).submit(work).get(); }) == 1);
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
        }) == 8);
}
#endif
