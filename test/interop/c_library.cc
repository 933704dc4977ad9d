#include "c_library.h"

#include <string>

upshot_status* parse_port(const char* text, upshot_status* (*approve)(int port), int* port) {
  return upshot::c_guard([&]() -> upshot::Status {
    const int number = std::stoi(text);
    if (number > 65535) return upshot::OutOfRange("%d is too large", number);
    UPSHOT_RETURN_IF_ERROR(upshot::from_c(approve(number)).context("port %d", number));
    *port = number;
    return upshot::Ok();
  });
}
