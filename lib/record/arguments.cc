// Writes arguments of any kind into a new node. The inline code in upshot/internal/makers.h handles only the
// simple kinds.
#include <algorithm>
#include <cstring>
#include <memory>

#include "record/build.h"
#include "record/node.h"
#include "text/format.h"
#include "text/unicode.h"

namespace upshot::internal::v2 {
namespace {

// The most bytes of one argument that a node keeps. The extra byte makes the message overflow, so that it is
// cut in the right place.
constexpr std::size_t kMostKept = kMaxMessage + 1;
constexpr std::uint64_t kLargestNode = UINT32_MAX - 2 * kNodeSize;

// Measures the arguments, so that a node can be started for them, and then writes them into it.
class Packer {
 public:
  Packer(Head head, const char* format, std::span<const Argument> arguments)
      : head_(head), format_(format), arguments_(arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].kind == Kind::kError) head_.add(kOwns);
      if (arguments[i].kind >= Kind::kText)
        bytes_ += arguments[i].kind >= Kind::kCString ? print(i) : size_of(i);
    }
  }

  bool fits() const {
    return !printed_.full() && std::uint64_t{arguments_.size()} * sizeof(Argument) + bytes_ <= kLargestNode;
  }
  Head head() const { return head_; }
  Extent extent() const { return extent_of(arguments_.size(), bytes_); }

  Rep write(Started started) const {
    Argument* const kept = started.arguments;
    if (kept == nullptr) return started.error;
    char* bytes =
        reinterpret_cast<char*>(std::uninitialized_copy(arguments_.begin(), arguments_.end(), kept));
    const char* next_printed = printed_.view().data();
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      Argument& argument = kept[i];
      if (argument.kind == Kind::kError && is_node(error_in(argument))) retain(error_in(argument));
      if (argument.kind < Kind::kText) continue;
      const auto* source = static_cast<const char*>(argument.pointer);
      if (argument.kind >= Kind::kCString) {
        std::memcpy(&argument.size, next_printed, sizeof argument.size);
        source = next_printed + sizeof argument.size;
        next_printed = source + argument.size;
        argument.kind = argument.kind == Kind::kCustom ? Kind::kText : Kind::kCopiedCString;
      } else {
        argument.size = clamp_size(size_of(i));
      }
      argument.pointer = bytes;
      bytes = std::copy_n(source, argument.size, bytes);
    }
    return started.error;
  }

 private:
  // How many bytes of a text argument to keep. Without a format the text is data, and is kept whole.
  std::size_t most_of(std::size_t index) const {
    if (format_ == nullptr) return SIZE_MAX;
    const bool ask = head_.has(kPartial) || arguments_[index].kind == Kind::kCString;
    return ask ? std::min(kMostKept, bytes_printed(format_, arguments_.data(), index)) : kMostKept;
  }

  // How many bytes to copy for an argument that does not need printing first.
  std::size_t size_of(std::size_t index) const {
    const Argument& argument = arguments_[index];
    if (argument.kind == Kind::kNumbers) {  // With its ", ", each number prints as 3 bytes or more.
      return std::min<std::size_t>(argument.size, (most_of(index) / 3 + 2) * element_size(argument));
    }
    return argument.kind == Kind::kText ? std::min<std::size_t>(argument.size, most_of(index))
                                        : argument.size;
  }

  // Turns a kCString or a kCustom into bytes. Appends their size and then the bytes to `printed_`, where
  // write() finds them, and returns the size.
  std::size_t print(std::size_t index) {
    const Argument& argument = arguments_[index];
    const std::size_t most = most_of(index);
    Text text(argument.kind == Kind::kCustom ? most : SIZE_MAX);
    if (argument.kind == Kind::kCustom) {
      write_format(text, "%v", &argument);
    } else {
      text.append({reinterpret_cast<const char*>(&argument.pointer), sizeof(void*)});
      append_c_string(text, argument, most);
    }
    const std::uint32_t size = clamp_size(text.view().size());
    printed_.append({reinterpret_cast<const char*>(&size), sizeof size});
    printed_.append(text.view());
    return size;
  }

  Head head_;
  const char* format_;
  std::span<const Argument> arguments_;
  std::uint64_t bytes_ = 0;
  Text printed_{SIZE_MAX};
};

// A faster Packer for the usual case: a few arguments, each of which is_plain() once any C string has been
// measured.
class FewArguments {
 public:
  UPSHOT_INTERNAL_INLINE FewArguments(Head head, Arguments arguments) {
    if (arguments.size() > std::size(measured_) || head.has(kPartial)) return;
    for (Argument argument : arguments) {
      if (argument.kind == Kind::kCString && !argument.bytes && argument.element <= 1) {
        const std::size_t most = std::min<std::size_t>(argument.size, kMostKept);
        argument.size = clamp_size(strnlen(static_cast<const char*>(argument.pointer), most));
        argument.kind = Kind::kText;
      }
      if (!is_plain(argument, head)) return;
      bytes_ += bytes_behind(argument);
      measured_[count_++] = argument;
    }
    are_plain_ = true;
  }

  bool are_plain() const { return are_plain_; }
  Extent extent() const { return extent_of(count_, bytes_); }

  UPSHOT_INTERNAL_INLINE Rep write(Started started) const {
    if (started.arguments == nullptr) return started.error;
    char* bytes = reinterpret_cast<char*>(started.arguments + count_);
    for (std::size_t i = 0; i < count_; ++i) {
      char* next = bytes;
      write_argument(measured_[i], started.arguments + i, next);
      write_bytes(measured_[i], bytes);
    }
    return started.error;
  }

 private:
  Argument measured_[8];
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
  bool are_plain_ = false;
};

UPSHOT_INTERNAL_NOINLINE Rep pack_root(Head head, const char* format, const char* file, const char* function,
                                       std::span<const Argument> arguments, const void* caller) {
  const Packer packer(head, format, arguments);
  if (!packer.fits()) return bare_error(head.code());
  return packer.write(start_error(packer.head(), format, file, function, packer.extent(), caller));
}

}  // namespace

Rep new_root(Role role, unsigned flags, Code code, const char* format, std::span<const Argument> arguments,
             const Start& start) noexcept {
  return pack_root(Head(role, flags, code, start.origin.line()), format, start.origin.file(),
                   start.origin.function(), arguments, start.caller);
}

Rep new_node(Rep inner, Head head, const char* format, std::span<const Argument> arguments, const char* file,
             const char* function) noexcept {
  const Packer packer(head, format, arguments);
  if (!packer.fits()) return inner;
  return packer.write(start_layer(inner, packer.head(), format, file, function, packer.extent()));
}

Rep new_error(Head head, const char* format, const char* file, const char* function, Arguments arguments,
              const void* caller) noexcept {
  const FewArguments few(head, arguments);
  if (!few.are_plain()) return pack_root(head, format, file, function, arguments, caller);
  return few.write(start_error(head, format, file, function, few.extent(), caller));
}

Rep new_layer(Rep inner, Head head, const char* format, const char* file, const char* function,
              Arguments arguments) noexcept {
  const FewArguments few(head, arguments);
  if (!few.are_plain()) return new_node(inner, head, format, arguments, file, function);
  return few.write(start_layer(inner, head, format, file, function, few.extent()));
}

}  // namespace upshot::internal::v2
