// The headers compile after <windows.h>, whose macros take names such as min, ERROR, IN, near and small.
#ifdef _WIN32
#include <windows.h>
#endif

#include "upshot/exception.h"
#include "upshot/interop/c.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"
#include "upshot/upshot.h"
