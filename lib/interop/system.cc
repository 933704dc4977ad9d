#include "interop/system.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "port/attempt.h"
#include "record/build.h"
#include "record/marks.h"

namespace upshot {
namespace {

constexpr const char* kCodeCategoryName = "upshot";
constexpr const char* kOtherCategoryName = "upshot.other";

// The std::errc values that mean exactly what a Code does. If a Code has several, the first is its default.
constexpr std::pair<Code, std::errc> kConditions[] = {
    {Code::Cancelled, std::errc::operation_canceled},
    {Code::InvalidArgument, std::errc::invalid_argument},
    {Code::InvalidType, std::errc::invalid_argument},
    {Code::ExecutionTimeout, std::errc::timed_out},
    {Code::NotFound, std::errc::no_such_file_or_directory},
    {Code::AlreadyExists, std::errc::file_exists},
    {Code::PermissionDenied, std::errc::permission_denied},
    {Code::PermissionDenied, std::errc::operation_not_permitted},
    {Code::OutOfRange, std::errc::result_out_of_range},
    {Code::Unimplemented, std::errc::function_not_supported},
    {Code::Unimplemented, std::errc::operation_not_supported},
    {Code::Unimplemented, std::errc::not_supported},
    {Code::Unavailable, std::errc::resource_unavailable_try_again},
};

class Category final : public std::error_category {
 public:
  explicit constexpr Category(const char* name) noexcept : name_(name) {}

  const char* name() const noexcept override { return name_; }
  std::string message(int value) const override {
    if (!has_codes()) return upshot::format("error number %d", value);
    return std::string(error_name(static_cast<Code>(value)));
  }

  std::error_condition default_error_condition(int value) const noexcept override {
    for (const auto& [code, condition] : kConditions) {
      if (has_codes() && code == static_cast<Code>(value)) return condition;
    }
    return {value, *this};
  }
  bool equivalent(int value, const std::error_condition& other) const noexcept override {
    for (const auto& [code, condition] : kConditions) {
      if (has_codes() && code == static_cast<Code>(value) && other == condition) return true;
    }
    return other == std::error_condition(value, *this);
  }
  using error_category::equivalent;

 private:
  bool has_codes() const noexcept { return std::string_view(name_) == kCodeCategoryName; }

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

// Compares the category by name, since a program may hold more than one copy of this library.
bool holds_a_code(const std::error_code& code) {
  return std::string_view(code.category().name()) == kCodeCategoryName;
}

SystemError::Category category_of(const std::error_code& code) {
  if (code.category() == std::generic_category()) return SystemError::Category::Generic;
  return code.category() == std::system_category() ? SystemError::Category::System
                                                   : SystemError::Category::Other;
}

// A SystemError cannot hold a std::error_category, which is an object of this process alone. So an error from
// a category other than generic or system also keeps the original error_code.
constinit const internal::ObjectType kOriginalCode = internal::foreign_type<std::error_code>();

// Returns the error_code that the error keeps under kOriginalCode, or that all the members of a join agree
// on. Otherwise returns a zero code.
std::error_code original_code(const Status& status) {
  const auto own = [](const Status& error) {
    const void* const code = internal::View(error).foreign(kOriginalCode);
    return code != nullptr ? *static_cast<const std::error_code*>(code) : std::error_code();
  };
  if (own(status)) return own(status);
  const std::vector<Status> members = status.errors();
  const auto is_alike = [&](const Status& member) { return own(member) == own(members[0]); };
  return std::ranges::all_of(members, is_alike) ? own(members[0]) : std::error_code();
}

}  // namespace

namespace internal::v2 {

Code code_for(const std::error_code& code) noexcept {
  return holds_a_code(code) ? failure_code(static_cast<Code>(code.value())) : code_of_system_error(code);
}

namespace {

ErrorNumber number_of(const std::error_code& code, SystemError::Category category, bool from_errno) {
  const SystemNumber sent = number_to_send({code.value(), static_cast<int>(category)});
  if (sent.category == SystemNumber::kOther) return {code.category().name(), sent.value, from_errno};
  return {sent.category == SystemNumber::kWindows ? "windows" : "errno", sent.value, from_errno};
}

Status numbered_error(const std::error_code& code, const char* format, Arguments arguments, bool from_errno,
                      const Start& start) {
  if (!code || holds_a_code(code))
    return new_message(code_for(code), Source::kOutside, format, arguments, start);
  const SystemError detail{code.value(), category_of(code)};
  Status error =
      new_numbered(code_for(code), format, arguments, number_of(code, detail.category, from_errno), start);
  error = StatusAccess::adopt(
      add_detail(StatusAccess::take(error), Descriptor<SystemError>::kType, &detail, false));
  if (detail.category == SystemError::Category::Other) add_foreign(error, kOriginalCode, &code);
  return error;
}

Status system_error(const std::error_code& code, bool from_errno, const Start& start) {
  if (!code) return Ok();
  std::string text;
  attempt([&] { text = code.message(); });
  return numbered_error(code, "%s", {to_argument(text)}, from_errno, start);
}

}  // namespace

Status error_with_code(const std::error_code& code, const char* format, Arguments arguments,
                       const Start& start) noexcept {
  return numbered_error(code, format, arguments, false, start);
}

UPSHOT_INTERNAL_NOINLINE Status error_of_exception(const std::error_code& code, const char* type,
                                                   const char* what) noexcept {
  return error_with_code(code, "%s: %s", {to_argument(safe(type)), to_argument(what)},
                         {.caller = UPSHOT_INTERNAL_CALLER});
}

UPSHOT_INTERNAL_NOINLINE Status errno_error(int number, const Location& origin) noexcept {
  return system_error({number, std::generic_category()}, true, {origin, UPSHOT_INTERNAL_CALLER});
}

}  // namespace internal::v2

UPSHOT_INTERNAL_NOINLINE Status from_error_code(const std::error_code& code,
                                                std::source_location origin) noexcept {
  return internal::system_error(code, false, {origin, UPSHOT_INTERNAL_CALLER});
}

std::error_code to_error_code(const Status& status) noexcept {
  if (status.ok()) return {};
  internal::note_reading(status);
  const std::optional<SystemError> system = internal::detail_of_whole<SystemError>(status);
  if (!system || system->value == 0) return {static_cast<int>(status.code()), kCodeCategory.category};
  if (system->category == SystemError::Category::Generic) return {system->value, std::generic_category()};
  if (system->category == SystemError::Category::System) return {system->value, std::system_category()};
  const std::error_code original = internal::attempt([&] { return original_code(status); }, {});
  return original.value() == system->value ? original
                                           : std::error_code(system->value, kOtherCategory.category);
}

}  // namespace upshot
