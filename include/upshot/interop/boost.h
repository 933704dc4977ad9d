// Boost.System, and so Asio and Beast. A boost::system::error_code is an operand of the macros, and they can
// return one:
//
//   boost::system::error_code code;
//   const std::size_t size = co_await socket.async_read_some(buffer, redirect_error(use_awaitable, code));
//   UPSHOT_CO_RETURN_IF_ERROR_WITH(code, "reading from %s", peer);
//
// Codes follow the errno table of interop/system.h, so a cancelled operation is Cancelled. One that stands
// for no errno, such as Asio's eof, is Unknown.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <boost/system/error_code.hpp>
#include <boost/system/system_error.hpp>
#include <source_location>

#include "upshot/interop/internal/boost_codes.h"
#include "upshot/interop/system.h"

namespace upshot {

// OK for a code that is no failure.
inline Status from_error_code(const boost::system::error_code& code,
                              std::source_location origin = std::source_location::current()) noexcept {
  return code ? upshot::from_error_code(internal::to_standard(code), origin) : Status();
}

// An arm for catching() and from_exception(), for boost::system::system_error. It gives what a
// std::system_error gives without an arm.
UPSHOT_INTERNAL_HIDDEN inline constexpr internal::BoostArm boost_errors;

// A system or generic code comes back equal, and with RTTI and Boost 1.81, so does any other. Any other error
// leaves as to_error_code() has it.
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
