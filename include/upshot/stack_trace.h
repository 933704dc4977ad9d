// Native stack traces. Capturing one stores addresses and allocates nothing. Names are looked up only when
// the trace is read, which any number of threads may do at once.
//
//   std::cerr << upshot::StackTrace::capture().to_string();
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "upshot/internal/attributes.h"

namespace upshot {

namespace internal::v2 {
struct StackAccess;
}

class StackTrace {
 public:
  // A member that is not known is empty or 0. `file` and `line` need -g, and `function` needs a symbol table.
  struct Frame {
    const void* address = nullptr;  // Inside the call instruction.
    std::string function;
    std::string file;
    int line = 0;
    std::string module;         // The path of the program or shared library.
    std::uintptr_t offset = 0;  // For `addr2line -e module offset`.
  };

  // The calling thread's stack, from the caller outwards, at most 128 frames.
  [[nodiscard]] UPSHOT_INTERNAL_ALWAYS_INLINE static StackTrace capture() noexcept {
    StackTrace trace;
    trace.fill();
    return trace;
  }

  bool empty() const noexcept { return size_ == 0; }

  // The frames, innermost first. With debug information, an inlined call is a frame of its own.
  UPSHOT_INTERNAL_CONTAINER_API std::vector<Frame> frames() const;

  // One line for each frame, with long names shortened. If the stack was deeper than the limit, a last line
  // says so.
  UPSHOT_INTERNAL_API std::string to_string() const;

 private:
  friend internal::StackAccess;
  static constexpr std::size_t kMaxFrames = 128;

  // Records the stack, starting at the frame that calls this.
  UPSHOT_INTERNAL_API void fill() noexcept;

  const void* addresses_[kMaxFrames] = {};
  std::size_t size_ = 0;
  std::uint32_t loads_ = 0;  // How many libraries had been loaded at the time of the capture.
  bool cut_ = false;
};

// Sets whether every error captures a stack trace where it is created, on all threads. The default is off,
// unless the environment has UPSHOT_BACKTRACE=1.
UPSHOT_INTERNAL_API void capture_stack_traces(bool enabled) noexcept;

// The readable form of a symbol or of a type_info name. Anything else comes back unchanged.
UPSHOT_INTERNAL_API std::string demangle(std::string_view name);

}  // namespace upshot
