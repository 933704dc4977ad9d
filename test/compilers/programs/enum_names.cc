// Compiled twice into one program: once where Dtype is only declared, and once with DEFINED.
#include <upshot/upshot.h>

#include <cstdio>

enum class Dtype : int;
upshot::Status where_declared(Dtype dtype);

#ifndef DEFINED

upshot::Status where_declared(Dtype dtype) { return upshot::InvalidType("%s", dtype); }

#else

enum class Dtype : int { AVeryLongNameThatMakesTheTwoListsDifferInSize, Last = 63 };

int main() {
  std::puts(where_declared(Dtype::Last).message().c_str());
  std::puts(upshot::InvalidType("%s", Dtype::Last).message().c_str());
}

#endif
