// A reference to a lambda, for passing one to a function in lib/ without <functional>.
#pragma once

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

// A Callback does not own the lambda, so use it only as a parameter.
template <class... Args>
class Callback {
 public:
  template <class F>
  Callback(const F& f) noexcept
      : f_(&f), call_([](const void* erased, Args... args) { (*static_cast<const F*>(erased))(args...); }) {}

  void operator()(Args... args) const { call_(f_, args...); }

 private:
  const void* f_;
  void (*call_)(const void* f, Args... args);
};

}  // namespace upshot::internal::v2
