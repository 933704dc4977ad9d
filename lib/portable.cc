// Between a Status and a PortableError. The recursion here is as deep as kDeepestPortable at most.
#include "upshot/interop/portable.h"

#include "attempt.h"
#include "detail.h"
#include "remote.h"
#include "report.h"

namespace upshot {
namespace internal {
namespace {

// Errors may share their text, so a small Status can stand for more than memory holds.
constexpr std::size_t kMostText = std::size_t{256} << 20;

enum class Audience { kProgram, kStranger, kDebugger };

void make_valid(PortableError& error) {
  make_valid_utf8(error.message);
  make_valid_utf8(error.hint);
  for (std::string& line : error.debug_lines) make_valid_utf8(line);
  for (PortableDetail& detail : error.details) {
    make_valid_utf8(detail.domain);
    make_valid_utf8(detail.reason);
    for (auto& [name, value] : detail.fields) {
      make_valid_utf8(name);
      make_valid_utf8(value);
    }
  }
}

// Of the error itself, without its cause and members.
std::size_t text_in(const PortableError& error) {
  std::size_t size = error.message.size() + error.hint.size();
  for (const std::string& line : error.debug_lines) size += sizeof(std::string) + line.size();
  for (const PortableDetail& detail : error.details) {
    size += sizeof detail;
    for (const auto& field : detail.fields) size += sizeof field + field.second.size();
  }
  return size;
}

class Exporter {
 public:
  explicit Exporter(Audience audience) : audience_(audience) {}

  PortableError convert(const Status& status, std::size_t depth) {
    PortableError error{.code = status.code()};
    const bool was_spent = spent();
    ++count_;
    const Status cause = audience_ != Audience::kStranger ? status.cause() : Status();
    const std::vector<Status> members = members_of(rep_of(status));
    if ((depth == kDeepestPortable && (!cause.ok() || !members.empty())) || was_spent) {
      error.message = kCutMessage;
      return error;
    }
    error.message = message_of(rep_of(status), {.hints = false});
    if (audience_ != Audience::kStranger) error.hint = hint_of(rep_of(status));
    for (const Node* node : oldest_first(rep_of(status))) add(*node, error);
    if (audience_ == Audience::kDebugger) {
      for (std::string& line : debug_lines(status)) error.debug_lines.push_back(std::move(line));
    }
    if (audience_ != Audience::kProgram) make_valid(error);
    text_ += text_in(error);
    for (const Status& member : members) {
      const bool is_mark = spent();
      error.joined.push_back(convert(member, depth + 1));
      if (is_mark) break;
    }
    if (!cause.ok()) error.cause.push_back(convert(cause, depth + 1));
    return error;
  }

 private:
  // What is left of the count must hold two marks, a member and a cause, for each level that is still open.
  bool spent() const { return count_ + 2 * kDeepestPortable >= kMostPortable || text_ >= kMostText; }

  void add(const Node& node, PortableError& error) const {
    if (is_detail(node) && is_named(node)) {
      PortableDetail detail = named_form(node);
      if (audience_ == Audience::kStranger && is_own(detail, kAbseilPayload)) return;
      if (is_the_error(node)) error.error_detail = error.details.size();
      error.details.push_back(std::move(detail));
    } else if (node.head.role == Role::kDetail && audience_ != Audience::kStranger) {
      error.debug_lines.push_back(text_of(node));
    } else if (node.head.role == Role::kNote && audience_ == Audience::kProgram &&
               (node.head.flags & kRelayed) == 0) {
      error.debug_lines.push_back(text_of(node));
    }
  }

  Audience audience_;
  std::size_t count_ = 0;
  std::size_t text_ = 0;
};

PortableError export_for(const Status& status, Audience audience) {
  PortableError error{.code = status.code()};
  if (!status.ok()) attempt([&] { error = Exporter(audience).convert(status, 1); });
  return error;
}

Status text_error(Code code, std::string_view message) {
  const Argument text = to_argument(message);
  return StatusAccess::adopt(new_node(0, head_of(Role::kMessage, code), "%s", {&text, 1}));
}

// A join again if the message is that of its members, perhaps behind contexts; else an error that has both.
Status join_with_message(Code code, std::string_view message, const std::vector<Status>& members) {
  Status joined = join(members);
  const std::string own = message_of(rep_of(joined), {.hints = false});
  if (members.size() > 1 && joined.code() == code && message.ends_with(own)) {
    const std::string_view contexts = message.substr(0, message.size() - own.size());
    if (contexts.empty()) return joined;
    if (contexts.ends_with(": ")) return joined.context(contexts.substr(0, contexts.size() - 2));
  }
  Status error = text_error(code, message);
  add_members(error, members);
  return error;
}

Code arriving_code(Code code, bool from_stranger) {
  return from_stranger && code == Code::Fatal ? Code::Internal : failure_code(code);
}

Status import(const PortableError& error, Code code, bool from_stranger, std::size_t depth) {
  code = arriving_code(code, from_stranger);
  if (depth > kDeepestPortable) return text_error(code, kCutMessage);
  const auto import_inner = [&](const PortableError& inner) {
    return import(inner, inner.code, from_stranger, depth + 1);
  };

  std::vector<Status> members;
  members.reserve(error.joined.size());
  for (const PortableError& member : error.joined) members.push_back(import_inner(member));
  Status status =
      members.empty() ? text_error(code, error.message) : join_with_message(code, error.message, members);
  if (!error.hint.empty()) extend(status, head_of(Role::kHint), "%s", {to_argument(error.hint)});
  for (std::size_t i = 0; i < error.details.size(); ++i)
    add_named(status, error.details[i], error.error_detail == i);
  for (const std::string& line : error.debug_lines) {
    extend(status, head_of(Role::kNote, Code::Ok, from_stranger ? kRelayed : 0), "%s", {to_argument(line)});
  }
  if (!error.cause.empty())
    extend(status, head_of(Role::kCause), nullptr, {error_argument(import_inner(error.cause[0]))});
  return status;
}

Status import_as(const PortableError& error, Code code, bool from_stranger) {
  Status status = StatusAccess::adopt(static_cast<Rep>(arriving_code(code, from_stranger)));
  attempt([&] { status = import(error, code, from_stranger, 1); });
  return status;
}

}  // namespace
}  // namespace internal

using internal::Audience;

PortableError to_portable(const Status& status) noexcept {
  return internal::export_for(status, Audience::kProgram);
}

PortableError to_portable(const Status& status, SendOptions options) noexcept {
  return internal::export_for(status, options.debug ? Audience::kDebugger : Audience::kStranger);
}

Status from_portable(const PortableError& error) noexcept {
  return error.code == Code::Ok ? Status() : internal::import_as(error, error.code, false);
}

Status from_portable(const PortableError& error, Code transport) noexcept {
  return internal::import_as(error, internal::canonical(error.code) == transport ? error.code : transport,
                             true);
}

}  // namespace upshot
