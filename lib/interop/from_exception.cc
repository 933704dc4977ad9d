// Exceptions coming in as errors.
#ifdef __cpp_exceptions

#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "interop/exception.h"
#include "interop/system.h"
#include "port/catch.h"
#include "port/type_names.h"
#include "record/build.h"

namespace upshot {
namespace internal::v2 {

constinit const ObjectType kOriginalException = foreign_type<std::exception_ptr>();

namespace {

// Returns null if the current exception is not a C++ exception. If it is the thread's cancellation, attempt()
// rethrows it, so that the thread goes on unwinding.
std::exception_ptr current_exception_or_rethrow() {
  std::exception_ptr exception = std::current_exception();
  if (exception == nullptr) attempt([] { throw; });
  return exception;
}

Status with_original(Status error, const std::exception_ptr& exception) {
  add_foreign(error, kOriginalException, &exception);
  return error;
}

// Converts an exception that holds an error, and otherwise offers it to `others`, which are further handlers.
// Sets `nested` if another exception is nested in it.
template <class... Handlers>
std::optional<Status> convert_own_or(const std::exception_ptr& exception, std::exception_ptr& nested,
                                     Handlers... others) {
  return handle_exception<Status>(
      exception,
      [&](const std::nested_exception& outer) {
        nested = outer.nested_ptr();
        return std::optional<Status>();
      },
      [&](const Carrier& carrier) { return with_original(carrier.upshot_exception.status(), exception); },
      [](const Exception& own) { return own.status(); }, others...);
}

// Converts one exception by the built-in table.
Status convert_by_table(const std::exception_ptr& exception, std::exception_ptr& nested, const Start& start) {
  const auto type = [&] {
    return attempt([&] { return while_handling(exception, current_exception_type); },
                   std::string("an exception"));
  };
  const auto foreign = [&](Code code, const char* format, const auto& what) {
    const std::string name = type();
    return with_original(
        new_message(code, Source::kOutside, format, {to_argument(safe(name)), to_argument(what)}, start),
        exception);
  };
  constexpr const char* kTypeAndWhat = "%s: %s";
  std::optional<Status> error = convert_own_or(
      exception, nested,
      [&](const std::invalid_argument& e) { return foreign(Code::InvalidArgument, kTypeAndWhat, e.what()); },
      [&](const std::out_of_range& e) { return foreign(Code::OutOfRange, kTypeAndWhat, e.what()); },
      [&](const std::bad_alloc& e) { return foreign(Code::ResourceExhausted, kTypeAndWhat, e.what()); },
      [&](const std::system_error& e) {
        const std::string name = type();
        return with_original(
            error_with_code(e.code(), kTypeAndWhat, {to_argument(safe(name)), to_argument(e.what())}, start),
            exception);
      },
      [&](const std::exception& e) { return foreign(Code::Unknown, kTypeAndWhat, e.what()); },
      [&](const char* const& text) { return foreign(Code::Unknown, kTypeAndWhat, text); },
      [&](const std::string& text) { return foreign(Code::Unknown, kTypeAndWhat, text); },
      [&](const int& number) { return foreign(Code::Unknown, kTypeAndWhat, number); });
  return error ? *std::move(error) : foreign(Code::Unknown, "%s", "");
}

// Converts the current exception with the first arm that accepts it, or else by the built-in table.
Status convert_by_arms(const std::exception_ptr& exception, ExceptionArms arms, const Start& start) {
  const auto by_table = [&](const std::exception_ptr& alone) {
    std::exception_ptr ignored;
    return convert_by_table(alone, ignored, start);
  };
  for (const auto& [arm, offer] : arms) {
    Status error;
    try {
      if (!offer(arm, exception, error)) continue;
    } catch (...) {
      const std::exception_ptr thrown_by_arm = current_exception_or_rethrow();
      error = by_table(exception);
      return thrown_by_arm != nullptr ? error.also(by_table(thrown_by_arm)) : error;
    }
    return with_original(as_error(std::move(error), start.origin).with_origin(start.origin), exception);
  }
  return by_table(exception);
}

// Converts one exception, and sets `nested` if another is nested in it. No arm gets an exception that holds
// an error.
Status convert_one(const std::exception_ptr& exception, std::exception_ptr& nested, ExceptionArms arms,
                   const Start& start) {
  if (arms.size() == 0) return convert_by_table(exception, nested, start);
  if (std::optional<Status> own = convert_own_or(exception, nested)) return *std::move(own);
  return while_handling(exception, [&] { return convert_by_arms(exception, arms, start); });
}

Status convert_chain(const std::exception_ptr& exception, ExceptionArms arms, const Start& start) {
  std::exception_ptr nested;
  Status outermost = convert_one(exception, nested, arms, start);
  if (nested == nullptr) return outermost;
  std::vector<Status> inner;
  attempt([&] {
    while (const std::exception_ptr next = std::exchange(nested, nullptr))
      inner.push_back(convert_one(next, nested, arms, start));
  });
  Status cause;
  for (auto error = inner.rbegin(); error != inner.rend(); ++error) cause = error->caused_by(cause);
  return outermost.caused_by(cause);
}

}  // namespace

bool find_in_exception(const std::type_info& type, const std::exception_ptr& exception,
                       const void*& object) noexcept {
  void* caught = nullptr;
  object = would_catch(type, exception, caught) ? caught : nullptr;
  return kMatchesWithoutThrowing;
}

UPSHOT_INTERNAL_NOINLINE Status error_for(const std::exception_ptr& exception, ExceptionArms arms,
                                          std::source_location origin) noexcept {
  return exception != nullptr ? convert_chain(exception, arms, {origin, UPSHOT_INTERNAL_CALLER}) : Status();
}

UPSHOT_INTERNAL_NOINLINE Status current_error(ExceptionArms arms, std::source_location origin) {
  if (const std::exception_ptr exception = current_exception_or_rethrow()) {
    return convert_chain(exception, arms, {origin, UPSHOT_INTERNAL_CALLER});
  }
  return new_message(Code::Unknown, Source::kProgram, "an exception from another language", {},
                     {origin, UPSHOT_INTERNAL_CALLER});
}

}  // namespace internal::v2

UPSHOT_INTERNAL_NOINLINE Status from_exception(const std::exception_ptr& exception,
                                               std::source_location origin) noexcept {
  return exception != nullptr ? internal::convert_chain(exception, {}, {origin, UPSHOT_INTERNAL_CALLER})
                              : Status();
}

}  // namespace upshot

#endif
