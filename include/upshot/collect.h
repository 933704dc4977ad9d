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

}  // namespace upshot

#include "upshot/internal/flow/collect_body.h"

#pragma pop_macro("Status")
