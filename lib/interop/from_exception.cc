// Exceptions coming in as errors.
#ifdef __cpp_exceptions

#include <system_error>
#include <vector>

#include "interop/exception.h"
#include "interop/system.h"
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

std::exception_ptr nested_in(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const std::nested_exception& outer) {
    return outer.nested_ptr();
  } catch (...) {
    return nullptr;
  }
}

// Converts one exception by the built-in table, and ignores any that are nested in it.
Status convert_by_table(const std::exception_ptr& exception, const Start& start) {
  const auto type = [] { return attempt(current_exception_type, std::string("an exception")); };
  const auto with_original = [&](Status error) {
    add_foreign(error, kOriginalException, &exception);
    return error;
  };
  const auto foreign = [&](Code code, const char* format, const auto& what) {
    const std::string name = type();
    return with_original(
        new_message(code, Source::kOutside, format, {to_argument(safe(name)), to_argument(what)}, start));
  };
  constexpr const char* kTypeAndWhat = "%s: %s";
  try {
    std::rethrow_exception(exception);
  } catch (const Carrier& carrier) {
    return with_original(carrier.upshot_exception.status());
  } catch (const Exception& own) {
    return own.status();
  } catch (const std::invalid_argument& e) {
    return foreign(Code::InvalidArgument, kTypeAndWhat, e.what());
  } catch (const std::out_of_range& e) {
    return foreign(Code::OutOfRange, kTypeAndWhat, e.what());
  } catch (const std::bad_alloc& e) {
    return foreign(Code::ResourceExhausted, kTypeAndWhat, e.what());
  } catch (const std::system_error& e) {
    const std::string name = type();
    return with_original(
        error_with_code(e.code(), kTypeAndWhat, {to_argument(safe(name)), to_argument(e.what())}, start));
  } catch (const std::exception& e) {
    return foreign(Code::Unknown, kTypeAndWhat, e.what());
  } catch (const char* text) {
    return foreign(Code::Unknown, kTypeAndWhat, text);
  } catch (const std::string& text) {
    return foreign(Code::Unknown, kTypeAndWhat, text);
  } catch (int number) {
    return foreign(Code::Unknown, kTypeAndWhat, number);
  } catch (...) {
    return foreign(Code::Unknown, "%s", "");
  }
}

bool is_upshot_exception(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Carrier&) {
    return true;
  } catch (const Exception&) {
    return true;
  } catch (...) {
    return false;
  }
}

// Converts one exception with the first arm that accepts it, or else by the built-in table.
Status convert_one(const std::exception_ptr& exception, ExceptionArms arms, const Start& start) {
  if (arms.size() == 0 || is_upshot_exception(exception)) return convert_by_table(exception, start);
  for (const auto& [arm, offer] : arms) {
    Status error;
    try {
      if (!offer(arm, exception, error)) continue;
    } catch (...) {
      const std::exception_ptr thrown_by_arm = current_exception_or_rethrow();
      error = convert_by_table(exception, start);
      return thrown_by_arm != nullptr ? error.also(convert_by_table(thrown_by_arm, start)) : error;
    }
    error = as_error(std::move(error), start.origin).with_origin(start.origin);
    add_foreign(error, kOriginalException, &exception);
    return error;
  }
  return convert_by_table(exception, start);
}

Status convert_chain(const std::exception_ptr& exception, ExceptionArms arms, const Start& start) {
  const Status outermost = convert_one(exception, arms, start);
  std::vector<Status> inner;
  attempt([&] {
    for (auto next = nested_in(exception); next != nullptr; next = nested_in(next))
      inner.push_back(convert_one(next, arms, start));
  });
  Status cause;
  for (auto error = inner.rbegin(); error != inner.rend(); ++error) cause = error->caused_by(cause);
  return outermost.caused_by(cause);
}

// Returns the error in the current exception, if that is an upshot::Exception with nothing nested in it, and
// otherwise OK. This avoids rethrow_exception, which crashes in Emscripten's debug runtime for a class with a
// virtual base.
Status own_error_in_flight() {
  try {
    throw;
  } catch (const std::nested_exception&) {
    return {};
  } catch (const Carrier&) {
    return {};
  } catch (const Exception& own) {
    return own.status();
  } catch (...) {
    return {};
  }
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE Status error_for(const std::exception_ptr& exception, ExceptionArms arms,
                                          std::source_location origin) noexcept {
  return exception != nullptr ? convert_chain(exception, arms, {origin, UPSHOT_INTERNAL_CALLER}) : Status();
}

UPSHOT_INTERNAL_NOINLINE Status current_error(ExceptionArms arms, std::source_location origin) {
  if (const std::exception_ptr exception = current_exception_or_rethrow()) {
    if (Status own = own_error_in_flight(); !own.ok()) return own;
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
