// The storage of closed sets: one 64-bit index beside one union.
//
// A Result keeps its value and all its cases in a single Variant. A set nested inside the Variant would give
// two tags, which are written separately and then copied as one word, and the processor stalls on such a
// read. Each template here handles eight alternatives at once, so that a set of 30 is four templates deep and
// not thirty.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>  // For std::construct_at, without <memory>.
#include <type_traits>
#include <utility>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

struct Unit {
  friend constexpr bool operator==(Unit, Unit) noexcept { return true; }
};

template <std::size_t I>
using Index = std::in_place_index_t<I>;

// A constructor tag. The argument after it is a function whose result becomes the first alternative, so that
// alternative need not be movable.
struct Computed {};

template <class A = Unit, class B = Unit, class C = Unit, class D = Unit, class E = Unit, class F = Unit,
          class G = Unit, class H = Unit, class... Rest>
union Slots {
  using Tail = std::conditional_t<sizeof...(Rest) == 0, Unit, Slots<Rest...>>;

#define UPSHOT_INTERNAL_SLOT(index, name) \
  template <class... Args>                \
  constexpr explicit Slots(Index<(index)>, Args&&... args) : name(std::forward<Args>(args)...) {}
  UPSHOT_INTERNAL_SLOT(0, a)
  UPSHOT_INTERNAL_SLOT(1, b)
  UPSHOT_INTERNAL_SLOT(2, c)
  UPSHOT_INTERNAL_SLOT(3, d)
  UPSHOT_INTERNAL_SLOT(4, e)
  UPSHOT_INTERNAL_SLOT(5, f)
  UPSHOT_INTERNAL_SLOT(6, g)
  UPSHOT_INTERNAL_SLOT(7, h)
#undef UPSHOT_INTERNAL_SLOT

  template <class Make>
  constexpr explicit Slots(Index<0>, Computed&&, Make& make) : a(make()) {}

  template <std::size_t I, class... Args>
    requires(I >= 8)
  constexpr explicit Slots(Index<I>, Args&&... args) : tail(Index<I - 8>{}, std::forward<Args>(args)...) {}

  Slots(const Slots&) = default;
  Slots(Slots&&) = default;
  Slots& operator=(const Slots&) = default;
  Slots& operator=(Slots&&) = default;
  ~Slots()
    requires(std::conjunction_v<std::is_trivially_destructible<A>, std::is_trivially_destructible<B>,
                                std::is_trivially_destructible<C>, std::is_trivially_destructible<D>,
                                std::is_trivially_destructible<E>, std::is_trivially_destructible<F>,
                                std::is_trivially_destructible<G>, std::is_trivially_destructible<H>,
                                std::is_trivially_destructible<Tail>>)
  = default;
  constexpr ~Slots() {}

  A a;
  B b;
  C c;
  D d;
  E e;
  F f;
  G g;
  H h;
  Tail tail;
};

template <std::size_t I, class S>
constexpr auto&& slot(S&& storage) noexcept {
  if constexpr (I == 0) return static_cast<S&&>(storage).a;
  if constexpr (I == 1) return static_cast<S&&>(storage).b;
  if constexpr (I == 2) return static_cast<S&&>(storage).c;
  if constexpr (I == 3) return static_cast<S&&>(storage).d;
  if constexpr (I == 4) return static_cast<S&&>(storage).e;
  if constexpr (I == 5) return static_cast<S&&>(storage).f;
  if constexpr (I == 6) return static_cast<S&&>(storage).g;
  if constexpr (I == 7) return static_cast<S&&>(storage).h;
  if constexpr (I >= 8) return internal::slot<I - 8>(static_cast<S&&>(storage).tail);
}

// Returns f(the alternative at `index`), which must be in [First, End). The last alternative needs no test.
template <std::size_t First, std::size_t End, class S, class F>
constexpr decltype(auto) visit_storage(std::uint64_t index, S&& storage, F& f) {
#define UPSHOT_INTERNAL_VISIT(i, name)                          \
  if constexpr (First <= (i) && (i) + 1 < End) {                \
    if (index == (i)) return f(static_cast<S&&>(storage).name); \
  }                                                             \
  if constexpr ((i) + 1 == End) return f(static_cast<S&&>(storage).name);
  UPSHOT_INTERNAL_VISIT(0U, a)
  UPSHOT_INTERNAL_VISIT(1U, b)
  UPSHOT_INTERNAL_VISIT(2U, c)
  UPSHOT_INTERNAL_VISIT(3U, d)
  UPSHOT_INTERNAL_VISIT(4U, e)
  UPSHOT_INTERNAL_VISIT(5U, f)
  UPSHOT_INTERNAL_VISIT(6U, g)
  UPSHOT_INTERNAL_VISIT(7U, h)
#undef UPSHOT_INTERNAL_VISIT
  if constexpr (End > 8)
    return internal::visit_storage<0, End - 8>(index - 8, static_cast<S&&>(storage).tail, f);
  static_cast<void>(index);
}

// Returns f(the alternative that is held), which must not be one of the first `Skip`.
template <std::size_t Skip = 0, class V, class F>
constexpr decltype(auto) visit_variant(V&& variant, F&& f) {
  return internal::visit_storage<Skip, std::remove_cvref_t<V>::kSize>(variant.index,
                                                                      static_cast<V&&>(variant).storage, f);
}

// The position of the first flag that is true, or the number of flags if none is.
constexpr std::size_t first_true(std::initializer_list<bool> flags) noexcept {
  std::size_t index = 0;
  while (index < flags.size() && !flags.begin()[index]) ++index;
  return index;
}

template <class T, class... Ts>
inline constexpr std::size_t kIndexOf = internal::first_true({std::is_same_v<T, Ts>...});

// The alternatives are all different. A Variant is as trivial as they are, and never valueless.
template <class... Ts>
struct Variant {
  static constexpr std::size_t kSize = sizeof...(Ts);
  static constexpr bool kTrivial = (std::is_trivially_copyable_v<Ts> && ...);
  static constexpr bool kCopies = (std::is_copy_constructible_v<Ts> && ...);
  static constexpr bool kMoves = (std::is_move_constructible_v<Ts> && ...);
  static constexpr bool kMovesSafely = (std::is_nothrow_move_constructible_v<Ts> && ...);

  template <class T>
  using IndexOf = Index<kIndexOf<std::remove_cvref_t<T>, Ts...>>;

  template <std::size_t I, class... Args>
  constexpr explicit Variant(Index<I> at, Args&&... args)
      : index(I), storage(at, std::forward<Args>(args)...) {}

  // A function object that makes a Variant, or its Slots, holding the argument.
  template <class Made = Variant>
  struct Holding {
    template <class T>
    constexpr Made operator()(T&& alternative) const {
      return Made(IndexOf<T>{}, std::forward<T>(alternative));
    }
  };

  Variant(const Variant&)
    requires kTrivial
  = default;
  Variant(Variant&&)
    requires kTrivial
  = default;
  Variant& operator=(const Variant&)
    requires kTrivial
  = default;
  Variant& operator=(Variant&&)
    requires kTrivial
  = default;
  ~Variant()
    requires kTrivial
  = default;

  // nvcc lets the next four members make a Variant non-trivial, even where their constraints fail. So in a
  // trivial Variant they take a Unit, and are not special members at all.
  using SelfOrUnit = std::conditional_t<kTrivial, Unit, Variant>;
  constexpr Variant(const SelfOrUnit& other)
    requires(!kTrivial && kCopies)
      : index(other.index), storage(internal::visit_variant(other, Holding<Slots<Ts...>>{})) {}
  constexpr Variant(SelfOrUnit&& other) noexcept(kMovesSafely)
    requires(!kTrivial && kMoves)
      : index(other.index), storage(internal::visit_variant(std::move(other), Holding<Slots<Ts...>>{})) {}
  Variant& operator=(const SelfOrUnit& other)
    requires(!kTrivial && kCopies && (std::is_copy_assignable_v<Ts> && ...))
  {
    return assign(other);
  }
  Variant& operator=(SelfOrUnit&& other) noexcept(kMovesSafely &&
                                                  (std::is_nothrow_move_assignable_v<Ts> && ...))
    requires(!kTrivial && kMoves && (std::is_move_assignable_v<Ts> && ...))
  {
    return assign(std::move(other));
  }
  // nvcc looks for a constructor even where the copy is elided, and is content with a deleted one.
  Variant(const SelfOrUnit&)
    requires(!kTrivial && !kCopies && !kMoves)
  = delete;
  constexpr ~Variant() {
    internal::visit_variant(*this, []<class T>(T& alternative) { alternative.~T(); });
  }

  // Destroys the old alternative, and then makes the new one in its place.
  template <std::size_t I, class... Args>
  constexpr void rebuild(Index<I> at, Args&&... args) {
    if constexpr (!kTrivial) this->~Variant();  // To nvcc, even a trivial destructor is a host function.
    std::construct_at(this, at, std::forward<Args>(args)...);
  }

  // Like rebuild(), but if making the new alternative throws, the old one stays. The arguments may be parts
  // of the old alternative, unless the new one cannot be moved.
  template <std::size_t I, class... Args>
  constexpr void replace(Index<I> at, Args&&... args) {
    using T = std::remove_cvref_t<decltype(internal::slot<I>(storage))>;
    if constexpr (std::is_nothrow_move_constructible_v<T>) {
      Variant<T> fresh(Index<0>{}, std::forward<Args>(args)...);
      this->rebuild(at, std::move(fresh.storage.a));
    } else if constexpr (kMoves) {
      struct Backup {
        Variant old;
        Variant* restore_to;
        ~Backup() {
          if (restore_to != nullptr) std::construct_at(restore_to, std::move(old));
        }
      } backup{std::move(*this), this};
      this->rebuild(at, std::forward<Args>(args)...);
      backup.restore_to = nullptr;
    } else {
      static_assert(std::is_nothrow_constructible_v<T, Args...>,
                    "a closed Result needs a value that moves, or a constructor that is noexcept, to replace "
                    "what it holds");
      this->rebuild(at, std::forward<Args>(args)...);
    }
  }

  std::uint64_t index;
  Slots<Ts...> storage;

 private:
  template <class Other>
  Variant& assign(Other&& other) {
    if (this == &other) return *this;
    internal::visit_variant(std::forward<Other>(other), [this]<class T>(T&& alternative) {
      constexpr std::size_t kIndex = kIndexOf<std::remove_cvref_t<T>, Ts...>;
      if (index == kIndex) {
        internal::slot<kIndex>(storage) = std::forward<T>(alternative);
      } else {
        this->replace(Index<kIndex>{}, std::forward<T>(alternative));
      }
    });
    return *this;
  }
};

}  // namespace upshot::internal::v2
