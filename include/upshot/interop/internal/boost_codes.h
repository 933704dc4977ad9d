// Converts between Boost's error codes and std::error_code. Boost's own conversions give codes that do not
// equal the native ones, and older releases cannot convert from std::error_code at all.
#pragma once

#include <boost/system/error_code.hpp>
#include <boost/system/system_error.hpp>
#include <string>
#include <system_error>
#include <type_traits>

#include "upshot/interop/system.h"

namespace upshot::internal::v2 {

// Wraps the category "upshot" or "upshot.other" for Boost. The wrapper keeps the name, by which Upshot
// recognises the category when a code comes back.
class UPSHOT_INTERNAL_HIDDEN BoostCategory final : public boost::system::error_category {
 public:
  BoostCategory(const std::error_category& own, unsigned long long id) noexcept
      : error_category(id), own_(own) {}

  const char* name() const noexcept override { return own_.name(); }
  std::string message(int value) const override { return own_.message(value); }
  using error_category::message;
  boost::system::error_condition default_error_condition(int value) const noexcept override {
    const std::error_condition condition = own_.default_error_condition(value);
    if (condition.category() != std::generic_category()) return {value, *this};
    return {condition.value(), boost::system::generic_category()};
  }

 private:
  const std::error_category& own_;
};

template <class BoostCode = boost::system::error_code>
UPSHOT_INTERNAL_HIDDEN BoostCode to_boost(const Status& status) noexcept {
  const std::error_code code = upshot::to_error_code(status);
  if (code.category() == std::system_category()) return {code.value(), boost::system::system_category()};
  if (code.category() == std::generic_category()) return {code.value(), boost::system::generic_category()};
  // Boost compares categories by these numbers, so that each shared library may have its own objects.
  if (std::string_view(code.category().name()) == "upshot") {
    static const BoostCategory codes(code.category(), 0x7570'7368'6f74'0001);
    return {code.value(), codes};
  }
  if (std::string_view(code.category().name()) != "upshot.other") {
    // Boost finds its own category again in the standard's wrapper, by RTTI.
#ifndef BOOST_NO_RTTI
    if constexpr (std::is_constructible_v<BoostCode, std::error_code>) return BoostCode(code);
#endif
    return internal::to_boost<BoostCode>(status.detached());  // The copy has no foreign category.
  }
  static const BoostCategory others(code.category(), 0x7570'7368'6f74'0002);
  return {code.value(), others};
}

inline std::error_code to_standard(const boost::system::error_code& code) noexcept {
  if (code.category() == boost::system::system_category()) return {code.value(), std::system_category()};
  if (code.category() == boost::system::generic_category()) return {code.value(), std::generic_category()};
  return code;
}

}  // namespace upshot::internal::v2

namespace upshot::internal {

// The class of upshot::boost_errors.
struct BoostArm {
  Status operator()(const boost::system::system_error& thrown) const noexcept {
    return internal::error_of_exception(to_standard(thrown.code()), "boost::system::system_error",
                                        thrown.what());
  }
};

}  // namespace upshot::internal
