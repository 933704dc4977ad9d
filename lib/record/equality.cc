// == and the hash of errors. == walks two errors side by side, and compares each pair of parts only once.
#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "record/detail.h"
#include "record/message.h"
#include "record/walk.h"

namespace upshot::internal::v2 {
namespace {

using RepPair = std::pair<Rep, Rep>;

// Whether == ignores the newest node of `rep`. That includes kCode, since the codes are compared first.
bool is_ignored(Rep rep) {
  return has_role(rep, Role::kHops) || has_role(rep, Role::kStack) || has_role(rep, Role::kNote) ||
         has_role(rep, Role::kForeign) || has_role(rep, Role::kOrigin) || has_role(rep, Role::kCode) ||
         has_role(rep, Role::kWasType);
}

std::vector<const Node*> details_of(Rep error) {
  std::vector<const Node*> details;
  for (DetailFilter filter; const Node& node : Chain(error)) {
    if (filter.takes(node)) details.push_back(&node);
  }
  return details;
}

// The order of details does not matter.
bool equal_details(Rep a, Rep b) {
  const std::vector<const Node*> left = details_of(a);
  const std::vector<const Node*> right = details_of(b);
  if (left.size() != right.size()) return false;
  if (left.size() == 1) return equal_detail(*left[0], *right[0]);

  std::unordered_multimap<std::uint64_t, const Node*> unmatched;
  for (const Node* node : left) unmatched.emplace(hash_detail(*node), node);
  for (const Node* node : right) {
    const std::uint64_t hash = hash_detail(*node);
    auto twin = unmatched.find(hash);
    while (twin != unmatched.end() && twin->first == hash && !equal_detail(*twin->second, *node)) ++twin;
    if (twin == unmatched.end() || twin->first != hash) return false;
    unmatched.erase(twin);
  }
  return true;
}

// Compares two messages in full, even past the limit of message(). equal_members() compares the members of
// joins, so their text is written out here only if the other join has a message of its own, from a peer.
bool equal_messages(Rep a, Rep b) {
  if (has_text_of_members(root_of(a))) std::swap(a, b);
  const MessageParts parts = {.members = !has_text_of_members(root_of(a))};
  Text left(SIZE_MAX);
  write_message(left, a, parts);
  Text right(std::max(left.view().size(), kMaxMessage) + 1);
  write_message(right, b, parts);
  return left.view() == right.view();
}

class Comparer {
 public:
  bool equal(Rep first, Rep second) {
    for (pending_.emplace_back(first, second); !pending_.empty();) {
      const auto [a, b] = pending_.back();
      pending_.pop_back();
      if (code_of(a) != code_of(b) || !equal_chains(a, b)) return false;
    }
    return true;
  }

 private:
  // Whether `a` and `b` still have to be compared. Any difference ends the whole comparison, so a pair that
  // was met before can count as equal.
  static bool is_new(std::pmr::set<RepPair>& met, Rep a, Rep b) {
    return a != b && ((!is_shared(a) && !is_shared(b)) || met.emplace(a, b).second);
  }

  // Strips matching layers off both errors for as long as it can, since the chains under them may be a pair
  // that was compared before.
  bool equal_chains(Rep a, Rep b) {
    while (is_new(chains_, a, b)) {
      if (is_ignored(a)) {
        a = node_of(a)->inner;
      } else if (is_ignored(b)) {
        b = node_of(b)->inner;
      } else if (root_of(a) != a && root_of(b) != b && take_like_layers(*node_of(a), *node_of(b))) {
        a = node_of(a)->inner;
        b = node_of(b)->inner;
      } else {
        pending_.emplace_back(View(a).cause().identity(), View(b).cause().identity());
        return equal_members(root_of(a), root_of(b)) && equal_details(a, b) && equal_messages(a, b);
      }
    }
    return true;
  }

  bool take_like_layers(const Node& a, const Node& b) {
    if (is_detail(a) && is_detail(b)) return equal_detail(a, b);
    const Role role = a.head.role();
    if (role != b.head.role()) return false;
    // A cause hides any older cause in its chain, which stripping the layer would expose.
    if (role == Role::kCause && !has_flag(a.inner, kHasCause) && !has_flag(b.inner, kHasCause)) {
      pending_.emplace_back(error_in(arguments_of(a)[0]), error_in(arguments_of(b)[0]));
      return true;
    }
    return role == Role::kContext && text_of(a) == text_of(b);
  }

  // Queues the members for comparison in pairs. Two plain joins of the same size are paired whole. Where the
  // sizes differ, the larger join is opened.
  bool equal_members(Rep a, Rep b) {
    if (View(a).member_count() != View(b).member_count()) return false;
    if (View(a).member_count() == 0 || !is_new(joins_, a, b)) return true;
    Members left{View(a)};
    Members right{View(b)};
    while (!left.done() && !right.done()) {
      const std::uint64_t left_count = left.front().count_as_member();
      const std::uint64_t right_count = right.front().count_as_member();
      if (left_count == right_count) {
        pending_.emplace_back(left.take().identity(), right.take().identity());
      } else {
        (left_count > right_count ? left : right).open();
      }
    }
    return left.done() && right.done();
  }

  Scratch scratch_;
  std::pmr::vector<RepPair> pending_{&scratch_};
  std::pmr::set<RepPair> chains_{&scratch_};
  std::pmr::set<RepPair> joins_{&scratch_};
};

// A Status in a typed error's field is compared through the user's type, which calls Status's == again. The
// outermost call owns this object, which remembers the results of the nested calls. A call that is nested too
// deeply answers true for the moment, and the outermost call makes that comparison later.
class NestedComparisons {
 public:
  bool equal(Rep a, Rep b) {
    if (!compare(a, b)) return false;
    while (!postponed_.empty()) {
      const auto [left, right] = postponed_.back();
      postponed_.pop_back();
      if (!compare(left, right)) return false;
    }
    return true;
  }

  bool equal_fields(Rep a, Rep b) {
    const auto [known, is_first] = known_.try_emplace({a, b}, Known{copy_of(a), copy_of(b), true});
    if (!is_first) return known->second.equal;
    if (depth_ < kDeepest) return known->second.equal = compare(a, b);
    postponed_.emplace_back(a, b);
    return true;
  }

 private:
  static constexpr int kDeepest = 8;

  // Keeps both errors alive, because the user's == may have compared temporaries, whose addresses could be
  // reused.
  struct Known {
    Status a;
    Status b;
    bool equal;
  };

  bool compare(Rep a, Rep b) {
    ++depth_;
    const bool equal = Comparer().equal(a, b);
    --depth_;
    return equal;
  }

  int depth_ = 0;
  std::map<RepPair, Known> known_;
  std::vector<RepPair> postponed_;
};

constinit thread_local NestedComparisons* outermost_comparison = nullptr;

// Equal errors may be built differently, so the hash comes from the text of the error and of its causes. The
// amount of text is limited, since a few shared nodes can stand for an enormous message.
std::uint64_t hash_of(View error) {
  std::uint64_t hash = 0;
  for (std::size_t room = kMaxMessage / 2; !error.ok() && room != 0; error = error.cause()) {
    Text text(room);
    write_message(text, error.identity(), {});
    room -= text.view().size();
    std::uint64_t details = 0;  // A sum, since their order does not matter.
    for (DetailFilter filter; const Node& node : Chain(error.identity())) {
      if (filter.takes(node)) details += mix(0, hash_detail(node));
    }
    hash = mix(mix(mix(hash, static_cast<std::uint64_t>(error.code())), details),
               std::hash<std::string_view>{}(text.view()));
  }
  return hash;
}

// A Status in a typed error's field is hashed through the user's type, which recurses. From this depth on
// only its code is hashed, so equal errors still hash alike.
constexpr int kDeepestHashed = 2;
constinit thread_local int hashing_depth = 0;

}  // namespace

UPSHOT_INTERNAL_NOINLINE std::size_t View::hash() const noexcept {
  if (ok() || hashing_depth >= kDeepestHashed) return static_cast<std::size_t>(code());
  ++hashing_depth;
  const std::uint64_t hash = attempt([&] { return hash_of(*this); }, std::uint64_t{0});
  --hashing_depth;
  return static_cast<std::size_t>(hash);
}

UPSHOT_INTERNAL_NOINLINE bool View::equals(View other) const {
  if (code() != other.code()) return false;
  if (outermost_comparison != nullptr) return outermost_comparison->equal_fields(rep_, other.rep_);
  struct Outermost {
    Outermost() { outermost_comparison = &comparisons; }
    Outermost(const Outermost&) = delete;
    Outermost& operator=(const Outermost&) = delete;
    ~Outermost() { outermost_comparison = nullptr; }
    NestedComparisons comparisons;
  } outermost;
  return outermost.comparisons.equal(rep_, other.rep_);
}

}  // namespace upshot::internal::v2
