// PortableError and its bytes.
#include "wire/fit.cc"
#include "wire/from_portable.cc"
#include "wire/portable_bytes.cc"
#include "wire/protobuf.cc"
#include "wire/renumber.cc"
#include "wire/to_portable.cc"
