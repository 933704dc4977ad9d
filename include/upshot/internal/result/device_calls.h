// Keeps device code from giving Upshot a functor that only the host can run. nvcc says nothing about such a
// call from a constexpr function, and deletes the path to it.
//
//   UPSHOT_INTERNAL_DEVICE_CAN_CALL(f, Args...)   goes before a call of f with arguments of those types
#pragma once

#include "upshot/internal/attributes.h"

// On the device, the address of a host function is null. Only the optimiser knows which addresses are null,
// so with -G the test would refuse every functor, and is left out.
#if UPSHOT_INTERNAL_ON_DEVICE && !defined(__CUDACC_DEBUG__)

#include <type_traits>

// This function has no definition, so ptxas or nvlink names it in an error if device code can reach it.
extern "C" __device__ void upshot_functor_must_be_device_or_constexpr();

namespace upshot::internal::v2 {

__host__ __device__ inline void refuse_functor() {
  upshot_functor_must_be_device_or_constexpr();
  __trap();
}

// Tests F's operator() under the first of these signatures that it has. The address of a template or of an
// overload can be taken only by naming a signature.
template <class F, class Signature, class... Others>
constexpr void test_overload(const F& f) {
  if constexpr (requires { static_cast<Signature F::*>(&F::operator()); }) {
    Signature F::* member = &F::operator();
    if (member == nullptr) refuse_functor();
  } else if constexpr (sizeof...(Others) > 0) {
    internal::test_overload<F, Others...>(f);
  }
}

// Without the parameter, nvcc would evaluate this call while compiling, where no address is null.
template <class... Args, class F>
constexpr void device_can_call(const F& f) {
  if constexpr (requires { &F::operator(); }) {
    auto member = &F::operator();
    if (member == nullptr) refuse_functor();
  } else if constexpr (std::is_class_v<F> && std::is_invocable_v<F&, Args...>) {
    using R = std::invoke_result_t<F&, Args...>;
    internal::test_overload<
        F, R(std::remove_cvref_t<Args>...) const, R(std::remove_cvref_t<Args>...), R(Args && ...) const,
        R(Args && ...), R(const std::remove_cvref_t<Args>&...) const, R(const std::remove_cvref_t<Args>&...)>(
        f);
  }
}

}  // namespace upshot::internal::v2

#define UPSHOT_INTERNAL_DEVICE_CAN_CALL(f, ...) ::upshot::internal::device_can_call<__VA_ARGS__>(f)
#else
#define UPSHOT_INTERNAL_DEVICE_CAN_CALL(...)
#endif
