// Gathers the values of many Results.
//
//   std::vector<upshot::Result<int>> ranks = parse_each(texts);
//   upshot::Result<std::vector<int>> all = upshot::collect(std::move(ranks));
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include "upshot/result.h"

namespace upshot {

// Turns a range of Result<T, E> into a Result<std::vector<T>, E>. This stops at the first error, so the rest
// of a lazy range is never computed. Values are moved out of a temporary container, and are copied from any
// other range.
template <internal::RangeOfResults Results>
auto collect(Results&& results);
// clang-format off
void collect(const auto&, const auto&, const auto&...) = delete;  // For several Results, write collect_all.
// clang-format on

// Turns two or more Results into one Result of a std::tuple of their values, or else the join of all their
// errors.
//
//   auto [threads, dtype] = UPSHOT_TRY(upshot::collect_all(threads_in(table), dtype_in(table)));
//
// A Status or a Result<void> among them adds no element, and a type with an Adapter counts as a Result. The
// value of a temporary is moved and that of an lvalue is copied, and a reference stays a reference. C++
// evaluates the arguments in any order, but the errors are joined in the order written.
template <class... Results>
auto collect_all(Results&&... results);

}  // namespace upshot

#include "upshot/internal/flow/collect_body.h"

#pragma pop_macro("Status")
