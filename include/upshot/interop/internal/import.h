// What the adapters that are built on PortableError share.
#pragma once

#include <source_location>
#include <string_view>

#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

// The domain of Upshot's own details, and the reason of those that keep a foreign absl::Status's payloads.
UPSHOT_INTERNAL_HIDDEN inline constexpr std::string_view kOwnDomain = "upshot";
UPSHOT_INTERNAL_HIDDEN inline constexpr std::string_view kAbseilPayload = "ABSEIL_PAYLOAD";

// from_portable(error), with an origin.
UPSHOT_INTERNAL_CONTAINER_API Status import_at(const PortableError& error, const Location& origin) noexcept;

// Gives `take` the origin, if it is known, and then each hop.
UPSHOT_INTERNAL_API void for_each_place(const Status& error, Callback<std::source_location> take);

// Whether a canonical code and the message are sure to be all that to_portable(error) would hold.
UPSHOT_INTERNAL_API bool is_code_and_message(const Status& error) noexcept;

// Runs f, and says whether it finished. The library catches a failed allocation, so that a caller that was
// built without exceptions survives it too.
UPSHOT_INTERNAL_API bool runs_to_completion(Callback<> f) noexcept;

}  // namespace upshot::internal::v2
