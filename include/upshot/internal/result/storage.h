// Storage is what a Result holds. Each Storage has ok(), and value() and error(), which do not test ok(). It
// is made from (std::in_place, the arguments of the value), from (Computed, a function that returns the
// value) or from (Failed, an error that is not OK, its origin). emplace() and set_error() replace the
// contents.
#pragma once

#include <new>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/one_of.h"
#include "upshot/status.h"

namespace upshot::internal::v2 {

template <class T>
struct Reference {
  constexpr explicit Reference(T& target) noexcept : pointer(__builtin_addressof(target)) {}
  T* pointer;
};

// The object that holds a T: a Unit for void, a Reference for a reference, and otherwise the T itself.
template <class T>
using Boxed = std::conditional_t<
    std::is_void_v<T>, Unit,
    std::conditional_t<std::is_reference_v<T>, Reference<std::remove_reference_t<T>>, std::remove_cv_t<T>>>;

template <class T, class Box>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) unbox([[maybe_unused]] Box&& box) noexcept {
  if constexpr (std::is_reference_v<T>) {
    return *box.pointer;
  } else if constexpr (!std::is_void_v<T>) {
    return static_cast<Box&&>(box);
  }
}

struct Failed {};

// An open error that is not OK. Whoever receives this takes over its reference.
struct Adopted {
  Rep error;
};

// The storage of a closed Result: the value is the first alternative of a Variant, and the cases are the
// others.
template <class V, class E, class = CasesOf<E>>
struct Storage;

template <class V, class E, class... Errors>
struct Storage<V, E, Cases<Errors...>> {
  static_assert((sizeof(CheckTypedError<Errors>) + ...) > 0);
  using Alternatives = Variant<V, Errors...>;

  template <class... Args>
  constexpr explicit Storage(std::in_place_t, Args&&... args)
      : variant(Index<0>{}, std::forward<Args>(args)...) {}

  template <class F>
  constexpr Storage(Computed, F&& make) : variant(Index<0>{}, Computed{}, make) {}

  template <class G>
  constexpr Storage(Failed, G&& error, std::source_location)
      : variant(internal::with_case(std::forward<G>(error), typename Alternatives::template Holding<>{})) {}

  template <class... Args>
  constexpr void emplace(Args&&... args) {
    if constexpr (std::is_nothrow_constructible_v<V, Args...>) {
      variant.rebuild(Index<0>{}, std::forward<Args>(args)...);
    } else {
      variant.replace(Index<0>{}, std::forward<Args>(args)...);
    }
  }
  constexpr void set_error(E error) {
    internal::with_case(std::move(error), [this]<class G>(G&& held) {
      variant.replace(typename Alternatives::template IndexOf<G>{}, std::forward<G>(held));
    });
  }

  constexpr bool ok() const noexcept { return variant.index == 0; }

  template <class Self>
  static constexpr auto&& value(Self&& self) noexcept {
    return std::forward<Self>(self).variant.storage.a;
  }

  template <class Self>
  static constexpr decltype(auto) error(Self&& self) {
    if constexpr (kIsSet<E>) {
      return internal::visit_variant<1>(std::forward<Self>(self).variant,
                                        []<class G>(G&& held) { return E(std::forward<G>(held)); });
    } else {
      return internal::slot<1>(std::forward<Self>(self).variant.storage);
    }
  }

  Alternatives variant;
};

// The storage of an open Result: the Status doubles as the tag. The Status becomes OK only once the value
// exists, so a Result that held an error still holds it if the value's constructor throws.
template <class V>
struct Storage<V, Status, Cases<Status>> {
  template <class... Args>
  UPSHOT_INTERNAL_INLINE constexpr explicit Storage(std::in_place_t, Args&&... args)
      : box(std::forward<Args>(args)...) {}

  template <class F>
  constexpr Storage(Computed, F&& make) : box(make()) {}

  UPSHOT_INTERNAL_INLINE constexpr explicit Storage(Adopted adopted) noexcept
      : status(StatusAccess::adopt(adopted.error)) {}

  template <class G>
  UPSHOT_INTERNAL_INLINE constexpr Storage(Failed, G&& error, std::source_location origin) noexcept
      : status(internal::widen<Status>(std::forward<G>(error), origin)) {}

  Storage(const Storage& other)
    requires std::is_copy_constructible_v<V>
      : status(other.status) {
    if (ok()) ::new (address()) V(other.box);
  }
  Storage(Storage&& other) noexcept(std::is_nothrow_move_constructible_v<V>)
    requires std::is_move_constructible_v<V>
      : status(std::move(other.status)) {
    if (ok()) ::new (address()) V(std::move(other.box));
  }
  Storage& operator=(const Storage& other)
    requires std::is_copy_constructible_v<V> && std::is_copy_assignable_v<V>
  {
    return assign(other);
  }
  Storage& operator=(Storage&& other) noexcept(std::is_nothrow_move_constructible_v<V> &&
                                               std::is_nothrow_move_assignable_v<V>)
    requires std::is_move_constructible_v<V> && std::is_move_assignable_v<V>
  {
    return assign(std::move(other));
  }
  UPSHOT_INTERNAL_INLINE constexpr ~Storage() {
    if (!ok()) return;
    box.~V();
    UPSHOT_INTERNAL_ASSUME(ok());  // Or the compiler would test `status` again for its destructor.
  }

  template <class... Args>
  void emplace(Args&&... args) {
    if (ok()) set_error(StatusAccess::adopt(kNoValue));
    ::new (address()) V(std::forward<Args>(args)...);
    status = Status();
  }
  void set_error(Status error) noexcept {
    if (ok()) box.~V();
    status = std::move(error);
  }

  constexpr bool ok() const noexcept { return UPSHOT_INTERNAL_IS_OK(status); }

  template <class Self>
  static constexpr auto&& value(Self&& self) noexcept {
    return std::forward<Self>(self).box;
  }
  template <class Self>
  static constexpr auto&& error(Self&& self) noexcept {
    return std::forward<Self>(self).status;
  }

  Status status = {};
  union {
    V box;
  };

 private:
  void* address() noexcept { return __builtin_addressof(box); }

  template <class Other>
  Storage& assign(Other&& other) {
    if (this == &other) return *this;
    if (!other.ok()) {
      set_error(std::forward<Other>(other).status);
    } else if (ok()) {
      box = std::forward<Other>(other).box;
    } else {
      emplace(std::forward<Other>(other).box);
    }
    return *this;
  }
};

// Result<void> is one word, like the Status that it converts to.
template <>
struct Storage<Unit, Status, Cases<Status>> {
  constexpr explicit Storage(std::in_place_t, Unit = {}) noexcept {}
  UPSHOT_INTERNAL_INLINE explicit Storage(Adopted adopted) noexcept
      : status(StatusAccess::adopt(adopted.error)) {}

  template <class G>
  UPSHOT_INTERNAL_INLINE constexpr Storage(Failed, G&& error, std::source_location origin) noexcept
      : status(internal::widen<Status>(std::forward<G>(error), origin)) {}

  void emplace() noexcept { status = Status(); }
  void set_error(Status error) noexcept { status = std::move(error); }

  constexpr bool ok() const noexcept { return UPSHOT_INTERNAL_IS_OK(status); }
  static constexpr Unit value(const Storage&) noexcept { return {}; }
  template <class Self>
  static constexpr auto&& error(Self&& self) noexcept {
    return std::forward<Self>(self).status;
  }

  Status status = {};
};

#if UPSHOT_INTERNAL_AUDITS
template <class T, class E>
constexpr void note_read([[maybe_unused]] const Result<T, E>& result) noexcept {
  if constexpr (OpenError<E>) internal::note_read(Inside::of(result).status);
}
template <class T, class E>
constexpr bool is_ok(const Result<T, E>& result) noexcept {
  return Inside::of(result).ok();
}
#endif

// The value or the error of a Result that is known to have one, with the Result's value category.
template <class R>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) unchecked_value(R&& result) noexcept {
  using T = typename std::remove_cvref_t<R>::value_type;
  return internal::unbox<T>(Inside::of(result).value(Inside::of(std::forward<R>(result))));
}

template <class R>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) unchecked_error(R&& result) {
  return Inside::of(result).error(Inside::of(std::forward<R>(result)));
}

}  // namespace upshot::internal::v2
