// Base64 with the standard alphabet, for bytes that must travel as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace upshot::internal::v2 {

std::string to_base64(std::string_view bytes);

// Accepts text with or without padding. Returns nothing if the text is not base64.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace upshot::internal::v2
