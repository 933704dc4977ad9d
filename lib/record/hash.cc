// The hash of an error. Equal errors may be built differently: one's context may be part of the other's text,
// and one's join may hold joins where the other's is flat. So texts are hashed in a way that does not depend
// on how they are divided, and each node adds its part to what the nodes under it have summed up.
#include "record/detail.h"
#include "record/message.h"
#include "record/walk.h"

namespace upshot::internal::v2 {
namespace {

// A polynomial in the bytes of a text. That of two texts together follows from those of each.
class TextHash {
 public:
  TextHash() = default;
  explicit TextHash(std::string_view text) {
    for (const char c : text) {
      value_ = value_ * kBase + static_cast<unsigned char>(c) + 1;
      scale_ *= kBase;
    }
  }

  friend TextHash operator+(TextHash a, const TextHash& b) {
    a.value_ = a.value_ * b.scale_ + b.value_;
    a.scale_ *= b.scale_;
    return a;
  }

  std::uint64_t value() const { return value_; }

 private:
  static constexpr std::uint64_t kBase = 0x100000001b3;
  std::uint64_t value_ = 0;
  std::uint64_t scale_ = 1;
};

struct Summary {
  TextHash text = {};  // The contexts and the own text.
  TextHash hints = {};
  bool has_hints = false;
  TextHash alsos = {};
  std::uint64_t details = 0;  // A sum, since their order does not matter.
  std::uint64_t requests = 0;
  std::uint64_t cause = 0;

  TextHash message() const {
    return (has_hints ? text + TextHash(kBeforeHints) + hints + TextHash(kAfterHints) : text) + alsos;
  }
  std::uint64_t hash(Code code) const {
    return mix(mix(mix(static_cast<std::uint64_t>(code), message().value()), details + requests), cause);
  }
};

Summary summarise_bare(Rep rep) { return rep == 0 ? Summary() : Summary{TextHash(root_text(rep))}; }

template <class SummaryOf>
Summary summarise(const Node& node, SummaryOf summary_of) {
  Summary summary = summary_of(node.inner);
  const Role role = node.head.role();
  if (is_detail(node)) (is_request(node) ? summary.requests : summary.details) += mix(0, hash_detail(node));
  if (role == Role::kNoRequest) summary.requests = 0;
  if (speaks_through_members(rep_of(node))) {
    for (const Argument& member : members_in(node)) {
      if (&member != members_in(node).data()) summary.text = summary.text + TextHash(kBetweenParts);
      summary.text = summary.text + summary_of(error_in(member)).message();
    }
  } else if (node.inner == 0) {
    summary.text = TextHash(text_of(node));
  } else if (role == Role::kContext) {
    summary.text = TextHash(text_of(node)) + TextHash(kAfterContext) + summary.text;
  } else if (role == Role::kHint) {
    summary.hints =
        TextHash(text_of(node)) + TextHash(summary.has_hints ? kBetweenParts : "") + summary.hints;
    summary.has_hints = true;
  } else if (role == Role::kAlso) {
    summary.alsos = summary.alsos + TextHash(also_text(node));
  } else if (role == Role::kCause) {
    const Rep cause = error_in(arguments_of(node)[0]);
    summary.cause = summary_of(cause).hash(code_of(cause));
  }
  return summary;
}

// A Status in a typed error's field is hashed by way of the user's type, and so by recursion. Leaving out the
// deeper ones keeps equal errors hashing alike.
constexpr int kDeepestHashed = 2;
constinit thread_local int hashing_depth = 0;

}  // namespace

UPSHOT_INTERNAL_NOINLINE std::size_t View::hash() const noexcept {
  if (ok() || hashing_depth >= kDeepestHashed) return static_cast<std::size_t>(code());
  std::uint64_t hash = 0;
  ++hashing_depth;
  attempt([&] {
    const auto combine = [](const Node& node, auto summary_of) { return summarise(node, summary_of); };
    hash = fold(rep_, summarise_bare, combine).hash(code());
  });
  --hashing_depth;
  return static_cast<std::size_t>(hash);
}

}  // namespace upshot::internal::v2
