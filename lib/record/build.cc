#include "record/build.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "record/detail.h"
#include "record/node.h"
#include "upshot/request.h"

namespace upshot::internal::v2 {
namespace {

unsigned flags_for(Source source) { return static_cast<unsigned>(source); }

unsigned flags_for(const DetailType& type) {
  return type.spec.reason != nullptr && is_request(type.spec.domain, type.spec.reason) ? kHasRequest : 0U;
}

Argument error_argument(const Status& error) {
  return integer_argument(Kind::kError, StatusAccess::rep(error));
}

void extend(Status& error, Head head, const char* format, std::span<const Argument> arguments) {
  if (!error.ok()) error = StatusAccess::adopt(new_node(StatusAccess::take(error), head, format, arguments));
}

// Adds a layer that the error would be wrong without. If there is no memory for the layer, the error becomes
// the bare `code`.
void add_required_layer(Status& error, Role role, Code code) {
  const Rep before = StatusAccess::rep(error);
  extend(error, Head(role, 0, role == Role::kCode ? code : Code::Ok), nullptr, {});
  if (before != 0 && StatusAccess::rep(error) == before) error = StatusAccess::adopt(bare_error(code));
}

void add_text(Status& error, Role role, Source source, std::string_view text) {
  const Argument argument = to_argument(text);
  extend(error, Head(role, flags_for(source)), "%s", {&argument, 1});
}

void add_place(Status& error, Role role, unsigned flags, const Location& place) {
  if (error.ok()) return;
  const Head head(role, flags, Code::Ok, place.line());
  error = StatusAccess::adopt(
      new_node(StatusAccess::take(error), head, nullptr, {}, place.file(), place.function()));
}

Extent extent_for(const ObjectType& type) {
  return extent_of(2, type.size + (type.alignment > alignof(Argument) ? type.alignment : 0));
}

// Copies or moves an object into `node`, which has just been started. Says whether that worked.
bool construct_in(Node& node, Argument* arguments, const ObjectType& type, const void* object, bool move) {
  void* place = arguments + 2;
  std::size_t space = type.size + type.alignment;
  std::align(type.alignment, type.size, place, space);
  std::construct_at(arguments, pointer_argument(Kind::kAddress, &type));
  std::construct_at(arguments + 1, pointer_argument(Kind::kAddress, place));
  const bool made = attempt([&] { type.construct(place, object, move); });
  if (made) node.head.add(kOwns);
  return made;
}

Rep add_object(Rep inner, Head head, const ObjectType& type, const void* object, bool move) {
  if (inner == 0) return 0;
  const auto [error, arguments] = start_layer(inner, head, nullptr, nullptr, nullptr, extent_for(type));
  if (arguments == nullptr || construct_in(*node_of(error), arguments, type, object, move)) return error;
  node_of(error)->inner = 0;
  release(error);
  return inner;
}

Status join_root(Code code, std::span<const Status> members, unsigned flags, const char* format,
                 std::string_view message, const Start& start) {
  return or_bare_error(code, [&] {
    std::vector<Argument> arguments = {to_argument(message), to_argument(0ULL), to_argument(0ULL)};
    arguments.reserve(kFirstMember + members.size());
    Code natural = Code::Ok;
    for (const Status& member : members) {
      const View view(member);
      arguments[kJoinCount].integer = saturating_add(arguments[kJoinCount].integer, view.count_as_member());
      arguments[kJoinWeight].integer = saturating_add(arguments[kJoinWeight].integer, view.weight());
      arguments.push_back(error_argument(member));
      natural = joined_code(natural, member.code());
    }
    if (format != nullptr || code != natural) flags |= kExtended;
    return StatusAccess::adopt(new_root(Role::kJoin, flags, code, format, arguments, start));
  });
}

}  // namespace

Status new_message(Code code, Source source, const char* format, Arguments arguments,
                   const Start& start) noexcept {
  const Location& origin = start.origin;
  const Head head(Role::kMessage, flags_for(source), code, origin.line());
  return StatusAccess::adopt(
      new_error(head, format, origin.file(), origin.function(), arguments, start.caller));
}

Status new_numbered(Code code, const char* format, Arguments arguments, const ErrorNumber& number,
                    const Start& start) noexcept {
  Argument all[4];
  Argument* end = std::copy(arguments.begin(), arguments.end(), all);
  *end++ = to_argument(safe(number.table));
  *end++ = to_argument(safe(number.value));
  const unsigned flags = kOutsideText | kNumbered | (number.from_errno ? kFromErrno : 0U);
  return StatusAccess::adopt(new_root(Role::kMessage, flags, code, format, {all, end}, start));
}

UPSHOT_INTERNAL_NOINLINE Rep new_typed(const DetailType& type, void* object, bool move, const char* file,
                                       int line, const char* function) noexcept {
  const Head head(Role::kTyped, flags_for(type), type.spec.code, line);
  // A typed error needs no format, so that parameter carries the type's name, for a debugger that stops in
  // start_error.
  const auto [error, arguments] =
      start_error(head, type.signature, file, function, extent_for(type), UPSHOT_INTERNAL_CALLER);
  if (arguments == nullptr || construct_in(*node_of(root_of(error)), arguments, type, object, move))
    return error;
  release(error);
  return bare_error(type.spec.code);
}

Code joined_code(Code so_far, Code next) noexcept {
  if (so_far == Code::Fatal || next == Code::Fatal) return Code::Fatal;
  return so_far == Code::Ok || so_far == next ? next : Code::Unknown;
}

Status new_join(Code code, std::span<const Status> members, const Start& start, Source source) noexcept {
  return join_root(code, members, flags_for(source), nullptr, "", start);
}

Status new_join(Code code, std::span<const Status> members, Source source, std::string_view message,
                const Start& start) noexcept {
  return join_root(code, members, flags_for(source), "%s", message, start);
}

void add_context(Status& error, Source source, std::string_view text) noexcept {
  add_text(error, Role::kContext, source, text);
}

void add_hint(Status& error, Source source, std::string_view text) noexcept {
  add_text(error, Role::kHint, source, text);
}

void add_note(Status& error, Source source, std::string_view line) noexcept {
  add_text(error, Role::kNote, source, line);
}

UPSHOT_INTERNAL_NOINLINE Rep add_hint_of(Rep inner, Rep source, const char* file, int line,
                                         const char* function, const char* expression) noexcept {
  const Node* const hint = find_node(source, Role::kHint);
  if (hint == nullptr) return make_hint(inner, {file, line, function}, expression);
  if (inner == 0) inner = error_for_ok_status(file, line, function);
  const Argument arguments[] = {to_argument(safe(expression)), arguments_of(*hint)[1],
                                arguments_of(*hint)[2]};
  return new_node(inner, Head(Role::kHint, 0, Code::Ok, line), hint->format, arguments, file, function);
}

UPSHOT_INTERNAL_NOINLINE Rep error_for_ok_status(const char* file, int line, const char* function) noexcept {
  return new_root(Role::kMessage, 0, Code::Internal, "an OK Status was given where an error was needed", {},
                  {{file, line, function}, UPSHOT_INTERNAL_CALLER});
}

// Each piece replaces the context's node with a longer one, so that the context stays one argument.
Rep add_piece(Rep inner, Rep before, const Argument& piece) noexcept {
  Text clause(kMaxMessage + 1);
  if (inner != before) clause.append(text_of(arguments_of(*node_of(inner))[0]));
  append(clause, "%v", {piece});
  Status error = copy_of(before);
  add_context(error, Source::kProgram, clause.view());
  if (StatusAccess::rep(error) == before) return inner;
  StatusAccess::adopt(inner).ignore();
  return StatusAccess::take(error);
}

void add_hop(Status& error, const Location& hop) noexcept { add_place(error, Role::kHops, 0, hop); }

void set_origin(Status& error, const Location& origin) noexcept {
  add_place(error, Role::kOrigin, kHasOrigin, origin);
}

void set_code(Status& error, Code code) noexcept { add_required_layer(error, Role::kCode, code); }

void hide_requests(Status& error) noexcept {
  add_required_layer(error, Role::kNoRequest, View(error).code());
}

void add_also(Status& error, const Status& other) noexcept {
  const Argument argument = error_argument(other);
  extend(error, Head(Role::kAlso, kHasAlso), nullptr, {&argument, 1});
}

Rep add_detail(Rep inner, const DetailType& type, const void* object, bool move) noexcept {
  const Head head(Role::kDetail, flags_for(type));
  if (!head.has(kHasRequest) || !has_flag(inner, kHasRequest))
    return add_object(inner, head, type, object, move);
  Status error = StatusAccess::adopt(inner);
  hide_requests(error);
  return add_object(StatusAccess::take(error), head, type, object, move);
}

void add_named(Status& error, Source source, const NamedTexts& detail, bool is_the_error) noexcept {
  attempt([&] {
    std::vector<Argument> texts(2 + 2 * detail.fields.size());
    auto text = texts.begin();
    *text++ = to_argument(detail.domain);
    *text++ = to_argument(detail.reason);
    for (const auto& [name, value] : detail.fields) {
      *text++ = to_argument(name);
      *text++ = to_argument(value);
    }
    const unsigned flags = flags_for(source) | (is_request(detail.domain, detail.reason) ? kHasRequest : 0U) |
                           (is_the_error ? kIsError : 0U);
    extend(error, Head(Role::kNamed, flags), nullptr, texts);
  });
}

void inherit_request(Status& error, const Status& from, const DetailType& type, void* request) noexcept {
  unsigned flags = kHasRequest;
  for (const Node& node : Chain(StatusAccess::rep(from))) {
    if (!is_detail(node) || !is_request(node)) continue;
    flags |= node.head.flags() & kOutsideText;
    break;
  }
  error = StatusAccess::adopt(
      add_object(StatusAccess::take(error), Head(Role::kDetail, flags), type, request, true));
}

void set_cause(Status& error, const Status& cause) noexcept {
  const Argument argument = error_argument(cause);
  extend(error, Head(Role::kCause, kHasCause), nullptr, {&argument, 1});
}

void add_foreign(Status& error, const ObjectType& type, const void* object) noexcept {
  error =
      StatusAccess::adopt(add_object(StatusAccess::take(error), Head(Role::kForeign), type, object, false));
}

}  // namespace upshot::internal::v2
