// Exceptions, errno, C and Python.
#include "interop/c.cc"
#include "interop/exception.cc"
#include "interop/from_exception.cc"
#include "interop/python.cc"
#include "interop/system.cc"
#include "port/system_errors.cc"
