// How testing/audit_io.h takes the place of a function of the C library.
#pragma once

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2::files {

using Path = const char*;
using Data = const void*;  // A pointer that is only passed on.
using Offset = __off_t;    // Unlike off_t, this does not depend on _FILE_OFFSET_BITS.
using Offset64 = __off64_t;

// The file that a call acts on. A descriptor of -1 makes the call no step.
struct Subject {
  Subject(Path given) noexcept : path(given) {}
  Subject(int given) noexcept : descriptor(given) {}
  Subject(FILE* stream) noexcept : descriptor(stream != nullptr ? stream->_fileno : -1) {}
  Subject(DIR* folder) noexcept : descriptor(folder != nullptr ? dirfd(folder) : -1) {}

  Path path = nullptr;
  int descriptor = -1;
};

inline int unless_anonymous(int flags, int descriptor) noexcept {
  return (flags & MAP_ANONYMOUS) != 0 ? -1 : descriptor;
}

inline int if_locking(int command, int descriptor) noexcept {
  for (const int locking : {F_SETLK, F_SETLKW, F_SETLK64, F_SETLKW64, F_OFD_SETLK, F_OFD_SETLKW}) {
    if (command == locking) return descriptor;
  }
  return -1;
}

// Makes ferror() true, without which a failed read would look like the end of the file.
template <class T>
T spoil(FILE* stream, T failure) noexcept {
  stream->_flags |= _IO_ERR_SEEN;
  return failure;
}

// The function whose place was taken. Clang's sanitizers are linked into the program, where dlsym would pass
// over their `interceptor`.
template <class Function>
Function* next_function(std::atomic<Function*>& found, Function* interceptor, const char* name) noexcept {
  if (interceptor != nullptr) return interceptor;
  if (found.load(std::memory_order_relaxed) == nullptr)
    found = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  if (Function* const next = found.load(std::memory_order_relaxed)) return next;
  constexpr char kRefusal[] = "upshot: a program that includes audit_io.h cannot be linked with -static\n";
  syscall(SYS_write, STDERR_FILENO, kRefusal, sizeof kRefusal - 1);
  _exit(1);
}

// Refuses a static program even if it makes no file call before its audit.
__attribute__((constructor(101))) static void insist_on_a_shared_c_library() {
  std::atomic<void (*)()> found = nullptr;
  files::next_function<void()>(found, nullptr, "read");
}

}  // namespace upshot::internal::v2::files

// Without the first byte, which it does not emit, clang would take this fread for the fortified one in
// <stdio.h>.
#ifdef __clang__
#define UPSHOT_INTERNAL_SYMBOL(name) "\01" name
#else
#define UPSHOT_INTERNAL_SYMBOL(name) name
#endif

// The function has a name of its own in C++, since the C library's headers may redirect or wrap the real one.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define UPSHOT_INTERNAL_FILE_CALL(Type, name, parameters, arguments, subject, failure)                      \
  UPSHOT_INTERNAL_API                                                                                       \
  __attribute__((weak)) Type sanitized_##name parameters __asm__("__interceptor_" #name);                   \
  UPSHOT_INTERNAL_API                                                                                       \
  __attribute__((used, noinline)) Type audited_##name parameters __asm__(UPSHOT_INTERNAL_SYMBOL(#name));    \
  Type audited_##name parameters {                                                                          \
    static constinit std::atomic<decltype(&audited_##name)> found = nullptr;                                \
    const auto next = files::next_function(found, sanitized_##name, #name);                                 \
    const Subject file = subject;                                                                           \
    if (!reach_file_call(#name, file.path, file.descriptor, UPSHOT_INTERNAL_CALLER)) return next arguments; \
    Type const result = failure;                                                                            \
    errno = EIO;                                                                                            \
    return result;                                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
