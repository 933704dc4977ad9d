#include "upshot/request.h"

#include "upshot/format.h"

namespace upshot {

std::string Request::describe() const {
  std::string text = "request";
  if (id != kUnknownRequestId) text += format(" %d", id);
  if (!name.empty()) text += format(" \"%s\"", name);
  if (error_code != RequestErrorCode::Unknown) text += format(", error code %d", error_code);
  return text;
}

}  // namespace upshot
