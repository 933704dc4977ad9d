// Status::fingerprint(), as docs/formats.md specifies it. Users store the results, so none may ever change.
// Nothing else calls into this file, so that a static library adds it only to programs that use it.
#include <memory>

#include "port/plain_names.h"
#include "record/build.h"
#include "record/detail.h"
#include "record/marks.h"
#include "record/walk.h"
#include "text/format.h"

namespace upshot {
namespace internal::v2 {
namespace fingerprints {
namespace {

// FNV-1a, with the last step of MurmurHash3. Without that step, the sums of similar sets would collide.
class Digest {
 public:
  void add(std::uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) add_byte(static_cast<unsigned char>(number >> shift));
  }
  void add(std::string_view text) {
    add(std::uint64_t{text.size()});
    for (const char c : text) add_byte(static_cast<unsigned char>(c));
  }

  std::uint64_t finish() const {
    std::uint64_t value = (state_ ^ state_ >> 33) * 0xff51afd7ed558ccd;
    value = (value ^ value >> 33) * 0xc4ceb9fe1a85ec53;
    return value ^ value >> 33;
  }

 private:
  void add_byte(unsigned char byte) { state_ = (state_ ^ byte) * 0x100000001b3; }

  std::uint64_t state_ = 0xcbf29ce484222325;
};

template <class... Items>
std::uint64_t digest(const Items&... items) {
  Digest all;
  (all.add(items), ...);
  return all.finish();
}

// A set of fingerprints, as a tree that branches on one bit at each level. Null is the empty set. Sets never
// change and share their branches, so a join that grew by one error at a time does not need a whole copy of
// the set for each.
struct Set {
  std::uint64_t sum;
  const Set* halves[2] = {};

  bool is_single() const { return halves[0] == nullptr && halves[1] == nullptr; }
  const Set* half(unsigned side, int bit) const {
    if (!is_single()) return halves[side];
    return (sum >> bit & 1) == side ? this : nullptr;
  }
};

std::uint64_t sum_of(const Set* set) { return set != nullptr ? set->sum : 0; }

// The facts about one error that go into its fingerprint. docs/formats.md defines `what`, `number`, `checks`
// and `causes`.
struct Fault {
  Code code = Code::Ok;
  std::uint64_t what = 0;
  std::uint64_t number = 0;
  std::uint64_t checks = 0;
  const Set* causes = nullptr;
  const char* file = "";
  int line = 0;
  bool counts_by_line = false;
  bool awaits_format = false;  // from_errno() made the root, and the next context has the caller's format.
  // For a join whose members have different fingerprints: the code that they give it, and their set.
  Code code_of_members = Code::Ok;
  const Set* members = nullptr;

  void set_format(std::string_view format) {
    counts_by_line = format == "%s" || format == "%v";
    what = counts_by_line ? 0 : digest("format", format);
  }
  void set_type(std::uint64_t type) {
    counts_by_line = false;
    what = type;
  }
  void set_origin(const Node& node) {
    file = node.file;
    line = node.head.line();
  }

  bool is_only_its_members() const {
    return members != nullptr && code == code_of_members && checks == 0 && causes == nullptr && *file == 0;
  }

  std::uint64_t fingerprint() const {
    const std::string_view path = file;
    const std::uint64_t value =
        digest(static_cast<std::uint64_t>(code), what, number, path.substr(path.find_last_of("/\\") + 1),
               static_cast<std::uint64_t>(counts_by_line ? line : 0), checks, sum_of(causes));
    return value != 0 ? value : 1;
  }
};

// The text of an argument. A C string and a std::string are stored differently, but print alike.
std::string printed(const Argument& text) {
  Text out;
  write_format(out, "%s", &text);
  return std::string(out.view());
}

std::uint64_t unnamed_type(std::string_view spelling) { return digest("type", plain_type_name(spelling)); }

// The digest of an error's type. The node is a typed error, or the layer that stands for one in a copied or
// imported error.
std::uint64_t type_in(const Node& node) {
  if (holds_object(node)) {
    const ErrorSpec& spec = type_of(node).spec;
    return is_named(node) ? digest("named", spec.domain, spec.reason) : unnamed_type(name_of(type_of(node)));
  }
  const std::span<const Argument> names = arguments_of(node);
  return names.size() == 1 ? unnamed_type(text_of(names[0]))
                           : digest("named", text_of(names[0]), text_of(names[1]));
}

Fault fault_of_bare(Rep rep) {
  Fault fault{.code = code_of(rep)};
  if (rep != 0) fault.set_format(View(rep).message());
  return fault;
}

Fault fault_of_message(const Node& root) {
  Fault fault{.awaits_format = root.head.has(kFromErrno)};
  const std::span<const Argument> arguments = arguments_of(root);
  if (root.head.has(kNumbered)) {
    fault.number = digest(text_of(arguments[root.count - 2]), arguments[root.count - 1].integer);
  }
  // If a text from outside has a safe first argument, that argument names the kind of failure, such as an
  // exception's type.
  if (root.head.has(kOutsideText) && !arguments.empty() && arguments[0].safe) {
    fault.what = digest("foreign", plain_exception_name(printed(arguments[0])));
  } else if (!root.head.has(kNumbered)) {
    fault.set_format(root.format);
  }
  return fault;
}

class FaultFinder {
 public:
  template <class FaultOf>
  Fault operator()(const Node& node, FaultOf fault_of) {
    Fault fault = fault_of(node.inner);
    const Role role = node.head.role();
    if (role == Role::kMessage) {
      fault = fault_of_message(node);
    } else if (role == Role::kJoin) {
      fault = fault_of_join(node, fault_of);
    } else if (role == Role::kWasType || gives_the_type(node)) {
      fault.set_type(type_in(node));
    } else if (role == Role::kContext && std::exchange(fault.awaits_format, false)) {
      fault.set_format(node.format);
    } else if (role == Role::kHint && !node.head.has(kOutsideText)) {
      // A peer's hint does not count, because its text has the values as well as the expression.
      fault.checks = digest(fault.checks, printed(arguments_of(node)[0]));
    } else if (role == Role::kCause) {
      fault.causes = united(fault.causes, set_of(fault_of(error_in(arguments_of(node)[0]))));
    }
    if (role == Role::kOrigin || (node.inner == 0 && node.head.line() != 0)) fault.set_origin(node);
    fault.code = node.head.code();
    return fault;
  }

 private:
  // If all the members have one fingerprint, the join counts as its first member, so that one failure and
  // several of the same kind are counted together.
  template <class FaultOf>
  Fault fault_of_join(const Node& join, FaultOf fault_of) {
    Fault fault;
    for (const Argument& argument : members_in(join)) {
      const Fault member = fault_of(error_in(argument));
      fault.members = united(set_of(member), fault.members);
      fault.code_of_members = joined_code(fault.code_of_members, member.code);
    }
    if (fault.members->is_single()) return fault_of(error_in(members_in(join)[0]));
    fault.what = digest("join", fault.members->sum);
    return fault;
  }

  const Set* set_of(const Fault& fault) {
    return fault.is_only_its_members() ? fault.members : keep({fault.fingerprint()});
  }

  // Returns the union, which is `b` itself if `b` contains all of `a`. The recursion goes one level for each
  // bit of a fingerprint, so at most 64.
  const Set* united(const Set* a, const Set* b, int bit = 63) {
    if (a == nullptr || b == nullptr) return a != nullptr ? a : b;
    if (a == b || (a->is_single() && b->is_single() && a->sum == b->sum)) return b;
    // Many joins may share one large set, so the same branches meet repeatedly, and their unions are cached.
    const bool is_large = !a->is_single() && !b->is_single();
    if (const auto known = is_large ? unions_.find({a, b}) : unions_.end(); known != unions_.end())
      return known->second;
    const Set* const low = united(a->half(0, bit), b->half(0, bit), bit - 1);
    const Set* const high = united(a->half(1, bit), b->half(1, bit), bit - 1);
    const bool is_b = low == b->halves[0] && high == b->halves[1];
    const Set* const both = is_b ? b : keep({sum_of(low) + sum_of(high), {low, high}});
    if (is_large) unions_.emplace(std::pair(a, b), both);
    return both;
  }

  const Set* keep(const Set& set) {
    return std::construct_at(static_cast<Set*>(scratch_.allocate(sizeof(Set), alignof(Set))), set);
  }

  struct PairHash {
    std::size_t operator()(const std::pair<const Set*, const Set*>& sets) const noexcept {
      return static_cast<std::size_t>(mix(sets.first->sum, reinterpret_cast<std::uintptr_t>(sets.second)));
    }
  };

  Scratch scratch_;
  std::pmr::unordered_map<std::pair<const Set*, const Set*>, const Set*, PairHash> unions_{&scratch_};
};

std::uint64_t fingerprint_of(Rep error) {
  FaultFinder finder;
  const auto combine = [&](const Node& node, auto fault_of) { return finder(node, fault_of); };
  return fold(error, fault_of_bare, combine).fingerprint();
}

}  // namespace
}  // namespace fingerprints
}  // namespace internal::v2

std::uint64_t Status::fingerprint() const noexcept {
  using namespace internal::fingerprints;
  if (ok()) return 0;
  internal::note_reading(*this);
  const std::uint64_t whole = internal::attempt([&] { return fingerprint_of(rep_); }, std::uint64_t{0});
  return whole != 0 ? whole : Fault{.code = code()}.fingerprint();
}

}  // namespace upshot
