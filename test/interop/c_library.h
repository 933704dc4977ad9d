// The C API of a library that is written in C++.
#pragma once

#include "upshot/interop/c.h"

#ifdef __cplusplus
extern "C" {
#endif

// Parses a port with std::stoi, which throws, and asks `approve` about it.
upshot_status* parse_port(const char* text, upshot_status* (*approve)(int port), int* port);

#ifdef __cplusplus
}
#endif
