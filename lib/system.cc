#include "upshot/interop/system.h"

#include <absl/status/status.h>

#include "attempt.h"
#include "chain.h"

namespace upshot {
namespace {

constexpr const char* kCodes = "upshot";
constexpr const char* kOthers = "upshot.other";

class Category final : public std::error_category {
 public:
  explicit constexpr Category(const char* name) noexcept : name_(name) {}

  const char* name() const noexcept override { return name_; }
  std::string message(int value) const override {
    if (std::string_view(name_) == kOthers) return upshot::format("error number %d", value);
    return std::string(error_name(static_cast<Code>(value)));
  }

 private:
  const char* name_;
};

// Never destroyed, so that an error_code works before main and after it.
union Immortal {
  explicit constexpr Immortal(const char* name) noexcept : category(name) {}
  ~Immortal() {}  // NOLINT(modernize-use-equals-default)
  Category category;
};
constinit const Immortal kCodeCategory(kCodes);
constinit const Immortal kOtherCategory(kOthers);

// By name, since a program may hold more than one copy of this library.
bool holds_a_code(const std::error_code& code) { return std::string_view(code.category().name()) == kCodes; }

SystemError::Category category_of(const std::error_code& code) {
  if (code.category() == std::generic_category()) return SystemError::Category::Generic;
  return code.category() == std::system_category() ? SystemError::Category::System
                                                   : SystemError::Category::Other;
}

}  // namespace

namespace internal {

Code code_for(const std::error_code& code) noexcept {
  if (holds_a_code(code)) return failure_code(static_cast<Code>(code.value()));
  const std::error_condition condition = code.default_error_condition();
  if (category_of(code) == SystemError::Category::Other && condition.category() != std::generic_category()) {
    return Code::Unknown;
  }
  return failure_code(static_cast<Code>(absl::ErrnoToStatusCode(condition.value())));
}

Status with_number(const Status& error, const std::error_code& code) noexcept {
  return !code || holds_a_code(code) ? error : error.attach(SystemError{code.value(), category_of(code)});
}

}  // namespace internal

UPSHOT_INTERNAL_NOINLINE Status from_error_code(const std::error_code& code,
                                                std::source_location origin) noexcept {
  using namespace internal;
  if (!code) return Ok();
  std::string text;
  attempt([&] { text = code.message(); });
  const Rep root = new_message(head_of(Role::kMessage, code_for(code)), "%s", origin, {to_argument(text)},
                               UPSHOT_INTERNAL_CALLER);
  return with_number(StatusAccess::adopt(root), code);
}

std::error_code to_error_code(const Status& status) noexcept {
  if (status.ok()) return {};
  const std::optional<SystemError> system = status.as<SystemError>();
  if (!system || system->value == 0) return {static_cast<int>(status.code()), kCodeCategory.category};
  if (system->category == SystemError::Category::Generic) return {system->value, std::generic_category()};
  if (system->category == SystemError::Category::System) return {system->value, std::system_category()};
  return {system->value, kOtherCategory.category};
}

}  // namespace upshot
