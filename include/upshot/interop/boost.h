// Boost.System, and so Asio and Beast. A boost::system::error_code is an operand of the macros, and they can
// return one:
//
//   boost::system::error_code code;
//   const std::size_t size = co_await socket.async_read_some(buffer, redirect_error(use_awaitable, code));
//   UPSHOT_CO_RETURN_IF_ERROR_WITH(code, "reading from %s", peer);
//
// The Code comes from the errno, as in interop/system.h, so a cancelled operation is Cancelled. An error_code
// that does not stand for an errno, such as Asio's eof, is Unknown.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <boost/system/error_code.hpp>
#include <boost/system/system_error.hpp>
#include <source_location>

#include "upshot/interop/internal/boost_codes.h"
#include "upshot/interop/system.h"

namespace upshot {

// Converts an error_code to a Status, which is OK if the code is not a failure.
inline Status from_error_code(const boost::system::error_code& code,
                              std::source_location origin = std::source_location::current()) noexcept {
  return code ? upshot::from_error_code(internal::to_standard(code), origin) : Status();
}

// An arm to pass to catching() or from_exception(). It converts a boost::system::system_error in the way that
// those two convert a std::system_error.
UPSHOT_INTERNAL_HIDDEN inline constexpr internal::BoostArm boost_errors;

// An error that was made from an error_code of the system or generic category converts back to an equal code.
// With RTTI and Boost 1.81 or later, that holds for every category. Any other error converts as in
// to_error_code().
template <>
struct Adapter<boost::system::error_code> {
  static bool ok(const boost::system::error_code& code) noexcept { return !code; }
  static Status to_status(const boost::system::error_code& code) noexcept {
    return upshot::from_error_code(code, {});
  }
  static boost::system::error_code from_status(const Status& status) noexcept {
    return internal::to_boost(status);
  }
};

}  // namespace upshot

#pragma pop_macro("Status")
