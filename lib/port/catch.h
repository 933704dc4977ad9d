// Finding the handler for an exception that has been caught already. Throwing it again to do that takes
// thousands of instructions, so this asks the runtime directly wherever the runtime allows it.
#pragma once

#ifdef __cpp_exceptions

#include <exception>
#include <optional>
#include <type_traits>
#include <typeinfo>

namespace upshot::internal::v2 {

// Calls f() while `exception` is the current exception, and returns its result.
template <class F>
auto while_handling(const std::exception_ptr& exception, F f) {
  if (exception == std::current_exception()) return f();
  try {
    std::rethrow_exception(exception);
  } catch (...) {
    return f();
  }
}

// The type that a lambda takes by const reference.
template <class Handler, class Returned, class Taken>
Taken taken_by(Returned (Handler::*)(const Taken&) const);
template <class Handler>
using TakenBy = decltype(taken_by(&Handler::operator()));

#if defined(__GLIBCXX__) && defined(__cpp_rtti)

inline constexpr bool kMatchesWithoutThrowing = true;

// Whether a handler for `type` would catch the exception. If so, `caught` is the address of the object that
// it would get, or for a pointer, the pointer itself. This is the test that libstdc++ makes while unwinding.
// dynamic_cast would not do, since a class that was compiled without RTTI has no type in its vtable.
inline bool would_catch(const std::type_info& type, const std::exception_ptr& exception, void*& caught) {
  const std::type_info* const thrown = exception.__cxa_exception_type();
  caught = *reinterpret_cast<void* const*>(&exception);  // An exception_ptr is the address of the object.
  if (thrown->__is_pointer_p()) caught = *static_cast<void**>(caught);
  return type.__do_catch(thrown, &caught, 1);
}

// Calls the handlers that would catch the exception, in order, until one gives a value. None may throw.
template <class Value, class... Handlers>
std::optional<Value> handle_exception(const std::exception_ptr& exception, Handlers... handlers) {
  std::optional<Value> value;
  const auto offer = [&]<class Handler>(const Handler& handler) {
    using Taken = TakenBy<Handler>;
    void* caught = nullptr;
    if (!would_catch(typeid(Taken), exception, caught)) return false;
    if constexpr (std::is_pointer_v<Taken>) {
      value = handler(static_cast<Taken>(caught));
    } else {
      value = handler(*static_cast<const Taken*>(caught));
    }
    return value.has_value();
  };
  (offer(handlers) || ...);
  return value;
}

#else

inline constexpr bool kMatchesWithoutThrowing = false;

inline bool would_catch(const std::type_info&, const std::exception_ptr&, void*&) { return false; }

// Nests one `try` around `body` for each handler, so that a single throw reaches them all in order.
template <class Value, class Body, class First, class... Rest>
std::optional<Value> try_with(Body body, First first, Rest... rest) {
  const auto guarded = [&]() -> std::optional<Value> {
    try {
      return body();
    } catch (const TakenBy<First>& caught) {
      if (std::optional<Value> value = first(caught)) return value;
      throw;
    }
  };
  if constexpr (sizeof...(Rest) == 0) {
    return guarded();
  } else {
    return try_with<Value>(guarded, rest...);
  }
}

template <class Value, class... Handlers>
std::optional<Value> handle_exception(const std::exception_ptr& exception, Handlers... handlers) {
  const auto rethrow = [&]() -> std::optional<Value> {
    // rethrow_exception crashes in Emscripten's debug runtime for a class with a virtual base.
    if (exception == std::current_exception()) throw;
    std::rethrow_exception(exception);
  };
  try {
    return try_with<Value>(rethrow, handlers...);
  } catch (...) {
    return std::nullopt;
  }
}

#endif

}  // namespace upshot::internal::v2

#endif
