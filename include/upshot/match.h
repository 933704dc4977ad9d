// Handles every outcome, or does not compile.
//
//   int exit_code = upshot::match(load(path),
//       [](const Tensor&) { return 0; },
//       [](const WrongByteCount& e) { return e.provided == 0 ? 3 : 4; },
//       upshot::on<upshot::Code::NotFound, upshot::Code::Unavailable>([] { return 2; }),
//       [](const upshot::Status& other) { std::cerr << other.report(); return 1; });
//
// The error arms are tried in order. Each is one of:
//   - a callable that takes a typed error. It matches the error itself, never an attached detail, a
//     member of a join or a cause: handling one part must not swallow the rest.
//   - on<Code...>(f).
//   - a catch-all that takes `const Status&`. A generic lambda or an overload set gets the typed error
//     itself from a closed set, and the Status from an open error.
//
// An arm that could never run, because those before it take all its errors, does not compile.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include "upshot/result.h"

#include "upshot/internal/flow/dispatch.h"

namespace upshot {

// Makes an arm for the errors that have any of these codes. `f` takes `const Status&` or nothing.
template <Code... Codes, class F>
[[nodiscard]] constexpr internal::CodeArm<F, Codes...> on(F f);

// Calls the arm that fits a Result or a Status. The first arm takes the value, or nothing where there is
// none. An open error needs a catch-all, and a closed set needs an arm for each case. This returns the arms'
// common type, by value.
template <internal::ResultOrStatus X, class ValueArm, class... Arms>
constexpr auto match(X&& x, ValueArm&& on_value, Arms&&... arms);

// The same for a OneOf or a typed error, which has only error arms.
template <internal::ClosedError E, class... Arms>
constexpr auto match(const E& error, Arms&&... arms);

// Turns some errors of a Result<T, E> into values: each arm returns a T. The cases that are handled leave the
// closed set, and if none is left the result is a plain T. An open error stays open unless there is a
// catch-all. An arm that can fail itself returns a Result<T, G>, and the cases of G join the set.
//
//   upshot::recover(look_up(key), [](const NoSuchKey&) { return 0; })
template <internal::ResultRef R, class... Arms>
  requires(sizeof...(Arms) > 0)
constexpr internal::Recovery<R, Arms...> recover(R&& result, Arms&&... arms);

// The same for a Status, which counts as a Result<void>. With a catch-all that cannot fail, this returns
// nothing.
template <internal::StatusRef S, class... Arms>
  requires(sizeof...(Arms) > 0)
auto recover(S&& status, Arms&&... arms);

}  // namespace upshot

#include "upshot/internal/flow/match_bodies.h"

#pragma pop_macro("Status")
