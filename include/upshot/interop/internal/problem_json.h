// The part of interop/http.h that needs no JSON library. The caller's library parses the text, and quotes
// the strings that have control characters. Upshot builds the document itself, because an nlohmann::json
// allocates in its destructor, which would end a process that has run out of memory.
#pragma once

#include <string>
#include <string_view>

#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

enum class JsonEvent { kObject, kArray, kEnd, kName, kString, kLiteral };

class JsonBuilder;

// Takes the next event of a parse, and says whether to go on. A literal is a number, true, false or null.
UPSHOT_INTERNAL_API bool add_json(JsonBuilder& builder, JsonEvent event, std::string_view text = {});

struct JsonLibrary {
  bool (*parse)(std::string_view text, JsonBuilder& builder);
  std::string (*quote)(std::string_view text);
};

UPSHOT_INTERNAL_API std::string write_problem(const Status& status, SendOptions options,
                                              JsonLibrary library) noexcept;
UPSHOT_INTERNAL_STRING_API Status read_problem(int http_status, std::string_view body,
                                               std::string_view retry_after, JsonLibrary library) noexcept;

}  // namespace upshot::internal::v2
