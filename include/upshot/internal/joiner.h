// Gathers the arguments of join().
#pragma once
#pragma push_macro("Status")
#undef Status

#include <cstddef>
#include <source_location>
#include <type_traits>
#include <vector>

#include "upshot/internal/error_kinds.h"

namespace upshot::internal {

class Joiner {
 public:
  UPSHOT_INTERNAL_API Joiner() noexcept;
  UPSHOT_INTERNAL_API ~Joiner();

  // Status is not complete yet, so it is named through a parameter.
  template <class Part, class Open = Status>
  void add(const Part& part) noexcept {
    if constexpr (kIsResult<Part>) {
      add_status(part.status({}));
    } else if constexpr (ClosedError<Part>) {
      add_status(Open(part, std::source_location()));
    } else if constexpr (std::is_convertible_v<const Part&, Open>) {
      add_status(part);
    } else if constexpr (Range<Part>) {
      for (const auto& each : part) add(each);
    } else {
      static_assert(kNever<Part>, "join takes Statuses, Results, typed errors and ranges of them");
    }
  }

  UPSHOT_INTERNAL_API Status finish() noexcept;

 private:
  UPSHOT_INTERNAL_API void add_status(const Status& status) noexcept;

  std::vector<Status> failures_;
  Code code_ = Code::Ok;
  std::size_t weight_ = 0;
  std::size_t left_out_ = 0;
};

}  // namespace upshot::internal

#pragma pop_macro("Status")
