// From a PortableError to a Status.
#include <vector>

#include "record/build.h"
#include "record/intern.h"
#include "status/debug_lines.h"
#include "wire/renumber.h"
#include "wire/tree.h"

namespace upshot {
namespace internal::v2 {
namespace {

Status text_error(Code code, std::string_view message, const Start& start) {
  return new_message(code, Source::kOutside, "%s", {to_argument(message)}, start);
}

// Rebuilds a join. If `message` is just the text of the members, perhaps after some contexts, the join gets
// those contexts and derives the rest from its members. Otherwise it keeps `message` as its own.
Status join_with_message(Code code, std::string_view message, const std::vector<Status>& members,
                         const Start& start) {
  constexpr std::string_view kSeparator = ": ";
  Status joined = new_join(code, members, start, Source::kOutside);
  const std::string own = View(joined).message({Hints::kInseparable});
  if (members.size() > 1 && message.ends_with(own)) {
    const std::string_view contexts = message.substr(0, message.size() - own.size());
    if (contexts.ends_with(kSeparator)) {
      add_context(joined, Source::kOutside, contexts.substr(0, contexts.size() - kSeparator.size()));
    }
    if (contexts.empty() || contexts.ends_with(kSeparator)) return joined;
  }
  return new_join(code, members, Source::kOutside, message, start);
}

Code arriving_code(Code code, bool from_peer) {
  return from_peer && code == Code::Fatal ? Code::Internal : failure_code(code);
}

// Only the outermost error gets `start`, since its causes and members began wherever the error came from.
Status import_tree(const PortableError& error, Code code, bool from_peer, std::size_t depth,
                   const Start& start) {
  // If the code has been changed, the typed error describes some earlier error, so it is only attached.
  const bool is_recoded = code != error.code && error.code != Code::Unknown;
  code = arriving_code(code, from_peer);
  if (depth > kDeepestPortable) return text_error(code, kCutMessage, start);
  const auto import_inner = [&](const PortableError& inner) {
    return import_tree(inner, inner.code, from_peer, depth + 1, {});
  };

  std::vector<Status> members;
  members.reserve(error.joined.size());
  for (const PortableError& member : error.joined) {
    Status& imported = members.emplace_back(import_inner(member));
    // A sender flattens plain joins, so a join that arrives nested was not plain there. set_code adds a
    // layer, which keeps the join from being flattened here.
    if (View(imported).is_plain_join()) set_code(imported, imported.code());
  }
  Status status = members.empty() ? text_error(code, error.message, start)
                                  : join_with_message(code, error.message, members, start);
  if (!error.hint.empty()) add_hint(status, Source::kOutside, error.hint);
  for (std::size_t i = 0; i < error.details.size(); ++i) {
    const std::optional<PortableDetail> local = renumbered(error.details[i], number_received);
    const PortableDetail& detail = local ? *local : error.details[i];
    add_named(status, Source::kOutside, {detail.domain, detail.reason, detail.fields},
              error.error_detail == i && !is_recoded);
  }
  for (const std::string& line : error.debug_lines) {
    add_note(status, from_peer ? Source::kOutside : Source::kProgram, line);
  }
  if (!error.cause.empty()) set_cause(status, import_inner(error.cause[0]));
  return status;
}

Status import_as(const PortableError& error, Code code, bool from_peer, const Start& start) {
  return or_bare_error(arriving_code(code, from_peer),
                       [&] { return import_tree(error, code, from_peer, 1, start); });
}

Status import_whole(const PortableError& error, const Start& start) {
  return error.code == Code::Ok ? Status() : import_as(error, error.code, false, start);
}

}  // namespace

Status import_from_peer(const PortableError& error, Code transport, const void* caller) noexcept {
  return import_as(error, canonical(error.code) == transport ? error.code : transport, true,
                   {.caller = caller});
}

UPSHOT_INTERNAL_NOINLINE Status import_at(const PortableError& error, const Location& origin) noexcept {
  return import_whole(error, {origin, UPSHOT_INTERNAL_CALLER});
}

void for_each_place(const Status& error, Callback<std::source_location> take) {
  if (const Location origin = error.origin(); origin.line() != 0) take(interned_source_location(origin));
  for (const Location& hop : hops_after_origin(View(error))) take(interned_source_location(hop));
}

bool is_code_and_message(const Status& error) noexcept {
  return View(error).is_only_text() && canonical(View(error).code()) == View(error).code();
}

bool runs_to_completion(Callback<> f) noexcept { return attempt(f); }

}  // namespace internal::v2

UPSHOT_INTERNAL_NOINLINE Status from_portable(const PortableError& error) noexcept {
  return internal::import_whole(error, {.caller = UPSHOT_INTERNAL_CALLER});
}

UPSHOT_INTERNAL_NOINLINE Status from_portable(const PortableError& error, Code transport) noexcept {
  return internal::import_from_peer(error, transport, UPSHOT_INTERNAL_CALLER);
}

}  // namespace upshot
