#include "interop/system.h"

#include "interop/tree.h"
#include "port/attempt.h"
#include "record/build.h"

namespace upshot {
namespace {

constexpr const char* kCodeCategoryName = "upshot";
constexpr const char* kOtherCategoryName = "upshot.other";

class Category final : public std::error_category {
 public:
  explicit constexpr Category(const char* name) noexcept : name_(name) {}

  const char* name() const noexcept override { return name_; }
  std::string message(int value) const override {
    if (std::string_view(name_) == kOtherCategoryName) return upshot::format("error number %d", value);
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
constinit const Immortal kCodeCategory(kCodeCategoryName);
constinit const Immortal kOtherCategory(kOtherCategoryName);

// By name, since a program may hold more than one copy of this library.
bool holds_a_code(const std::error_code& code) {
  return std::string_view(code.category().name()) == kCodeCategoryName;
}

SystemError::Category category_of(const std::error_code& code) {
  if (code.category() == std::generic_category()) return SystemError::Category::Generic;
  return code.category() == std::system_category() ? SystemError::Category::System
                                                   : SystemError::Category::Other;
}

}  // namespace

namespace internal::v1 {

Code code_for(const std::error_code& code) noexcept {
  return holds_a_code(code) ? failure_code(static_cast<Code>(code.value())) : code_of_system_error(code);
}

void renumber(PortableDetail& detail, SystemNumber (*change)(SystemNumber) noexcept) {
  if (!is_own(detail, SystemError::spec.reason)) return;
  const auto field = [&](std::string_view name, int& number) {
    const std::string* const text = detail.find(name);
    return text != nullptr && parse_number(*text, Kind::kSigned, sizeof number, &number);
  };
  SystemNumber number{};
  if (!field("value", number.value) || !field("category", number.category)) return;
  number = change(number);
  for (auto& [name, text] : detail.fields) {
    if (name == "value") text = std::to_string(number.value);
    if (name == "category") text = std::to_string(number.category);
  }
}

Status with_number(const Status& error, const std::error_code& code) noexcept {
  return !code || holds_a_code(code) ? error : error.attach(SystemError{code.value(), category_of(code)});
}

namespace {

Status system_error(const std::error_code& code, const Start& start) {
  if (!code) return Ok();
  std::string text;
  attempt([&] { text = code.message(); });
  return with_number(new_message(code_for(code), Source::kOutside, "%s", {to_argument(text)}, start), code);
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE Status error_of_exception(const std::error_code& code, const char* type,
                                                   const char* what) noexcept {
  return with_number(
      new_message(code_for(code), Source::kOutside, "%s: %s", {to_argument(safe(type)), to_argument(what)},
                  {.caller = UPSHOT_INTERNAL_CALLER}),
      code);
}

UPSHOT_INTERNAL_NOINLINE Status errno_error(int number, const Location& origin) noexcept {
  return system_error({number, std::generic_category()}, {origin, UPSHOT_INTERNAL_CALLER});
}

}  // namespace internal::v1

UPSHOT_INTERNAL_NOINLINE Status from_error_code(const std::error_code& code,
                                                std::source_location origin) noexcept {
  return internal::system_error(code, {origin, UPSHOT_INTERNAL_CALLER});
}

std::error_code to_error_code(const Status& status) noexcept {
  if (status.ok()) return {};
  const std::optional<SystemError> system = internal::detail_of_whole<SystemError>(status);
  if (!system || system->value == 0) return {static_cast<int>(status.code()), kCodeCategory.category};
  if (system->category == SystemError::Category::Generic) return {system->value, std::generic_category()};
  if (system->category == SystemError::Category::System) return {system->value, std::system_category()};
  return {system->value, kOtherCategory.category};
}

}  // namespace upshot
