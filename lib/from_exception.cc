// Exceptions coming in as errors.
#ifdef __cpp_exceptions

#include <cxxabi.h>

#include <memory>
#include <system_error>
#include <typeinfo>

#include "attempt.h"
#include "chain.h"
#include "upshot/exception.h"
#include "upshot/interop/system.h"

namespace upshot {
namespace internal {
namespace {

// Enough of a DetailType for a node to own an exception_ptr.
constexpr DetailType kOriginalType = [] {
  DetailType type{};
  type.size = sizeof(std::exception_ptr);
  type.alignment = alignof(std::exception_ptr);
  type.construct = [](void* to, const void* from, bool /*move*/) {
    std::construct_at(static_cast<std::exception_ptr*>(to), *static_cast<const std::exception_ptr*>(from));
  };
  type.destroy = [](void* object) { std::destroy_at(static_cast<std::exception_ptr*>(object)); };
  return type;
}();

// Of the exception that is being handled, less the wrapper that std::throw_with_nested adds.
std::string current_type_name() {
  std::string name;
  attempt([&] {
    const char* const mangled = abi::__cxa_current_exception_type()->name();
    name = demangle(mangled);
    constexpr std::string_view kWrapper = "std::_Nested_exception<";
    if (name.starts_with(kWrapper))
      name = name.substr(kWrapper.size(), name.find_last_not_of(' ', name.size() - 2) + 1 - kWrapper.size());
  });
  return name;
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

// One exception, without those nested in it.
Status convert(const std::exception_ptr& exception, std::source_location origin, const void* caller) {
  const auto foreign = [&](Code code, const char* format, const auto& what) {
    const Rep root = new_message(head_of(Role::kMessage, code), format, origin,
                                 {to_argument(safe(current_type_name())), to_argument(what)}, caller);
    return StatusAccess::adopt(new_object(root, head_of(Role::kOriginal), kOriginalType, &exception, false));
  };
  constexpr const char* kTypeAndWhat = "%s: %s";
  try {
    std::rethrow_exception(exception);
  } catch (const Exception& own) {
    return own.status();
  } catch (const std::invalid_argument& e) {
    return foreign(Code::InvalidArgument, kTypeAndWhat, e.what());
  } catch (const std::out_of_range& e) {
    return foreign(Code::OutOfRange, kTypeAndWhat, e.what());
  } catch (const std::bad_alloc& e) {
    return foreign(Code::ResourceExhausted, kTypeAndWhat, e.what());
  } catch (const std::system_error& e) {
    return with_number(foreign(code_for(e.code()), kTypeAndWhat, e.what()), e.code());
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

Status convert_chain(const std::exception_ptr& exception, std::source_location origin, const void* caller) {
  const Status outermost = convert(exception, origin, caller);
  std::vector<Status> inner;
  attempt([&] {
    for (auto next = nested_in(exception); next != nullptr; next = nested_in(next))
      inner.push_back(convert(next, origin, caller));
  });
  Status cause;
  for (auto error = inner.rbegin(); error != inner.rend(); ++error) cause = error->caused_by(cause);
  return outermost.caused_by(cause);
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE Status current_error(std::source_location origin) {
  if (const std::exception_ptr exception = std::current_exception())
    return convert_chain(exception, origin, UPSHOT_INTERNAL_CALLER);
  // It is not C++'s: thread cancellation, which attempt() throws on, or another language's exception.
  attempt([] { throw; });
  return StatusAccess::adopt(new_message(head_of(Role::kMessage, Code::Unknown),
                                         "an exception from another language", origin, {},
                                         UPSHOT_INTERNAL_CALLER));
}

}  // namespace internal

UPSHOT_INTERNAL_NOINLINE Status from_exception(const std::exception_ptr& exception,
                                               std::source_location origin) noexcept {
  return exception != nullptr ? internal::convert_chain(exception, origin, UPSHOT_INTERNAL_CALLER) : Status();
}

}  // namespace upshot

#endif
