#include "upshot/request.h"

#include "upshot/format.h"

namespace upshot {

std::string Request::describe() const {
  std::string text = "request";
  if (id != kUnknownRequestId) text += upshot::format(" %d", id);
  if (!name.empty()) text += upshot::format(" \"%s\"", name);
  if (error_code != RequestErrorCode::Unknown) text += upshot::format(", error code %d", error_code);
  return text;
}

}  // namespace upshot
