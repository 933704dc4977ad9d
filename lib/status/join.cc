// join(), errors(), and the two members that may make a join. A join refers to its members and is flattened
// only when it is read, so adding one more failure to a join costs the same whatever its size.
#include <unordered_set>
#include <vector>

#include "record/build.h"
#include "record/marks.h"
#include "upshot/request.h"

namespace upshot {
namespace internal::v2 {
namespace {

// The most repeated members that errors() lists. A limit is needed because joining a join with itself doubles
// its members at the cost of one node.
constexpr std::uint64_t kMostRepeats = std::uint64_t{1} << 22;

Status left_out_mark(Code code, std::uint64_t count) {
  return new_message(code, Source::kProgram, "[%d more errors were left out]", {to_argument(safe(count))},
                     {});
}

}  // namespace

class Joiner {
 public:
  void add(const Status& status) {
    if (status.ok()) return;
    code_ = joined_code(code_, status.code());
    if (!attempt([&] { failures_.push_back(status); })) {
      left_out_ = saturating_add(left_out_, View(status).weight());
    }
  }

  Status finish(const void* caller) {
    if (left_out_ == 0 && failures_.size() <= 1) return failures_.empty() ? Status() : failures_[0];
    return or_bare_error(code_, [&] {
      if (left_out_ != 0) failures_.push_back(left_out_mark(code_, left_out_));
      return new_join(code_, failures_, {.caller = caller});
    });
  }

 private:
  std::vector<Status> failures_;
  Code code_ = Code::Ok;
  std::uint64_t left_out_ = 0;  // How many errors could not be kept, for lack of memory.
};

void add_status(Joiner& joiner, const Status& status) noexcept { joiner.add(status); }

UPSHOT_INTERNAL_NOINLINE Status join_parts(Callback<Joiner&> add_parts) noexcept {
  Joiner joiner;
  add_parts(joiner);
  return joiner.finish(UPSHOT_INTERNAL_CALLER);
}

}  // namespace internal::v2

std::vector<Status> Status::errors() const {
  using namespace internal;
  note_reading(*this);
  const View error(*this);
  if (error.join().ok()) return ok() ? std::vector<Status>() : std::vector<Status>{*this};

  std::vector<Status> errors;
  std::unordered_set<std::uintptr_t> listed;
  std::uint64_t repeats = 0;
  std::uint64_t left_out = 0;
  for (Members members(error); !members.done();) {
    const View member = members.front();
    const bool is_plain = member.is_plain_join();
    const bool is_repeat = !listed.insert((is_plain ? member.join() : member).identity()).second;
    if (is_repeat && member.weight() > kMostRepeats - repeats) {
      left_out = saturating_add(left_out, members.take().weight());
    } else if (is_plain) {
      members.open();
    } else {
      if (is_repeat) repeats += member.weight();
      errors.push_back(members.take().status());
    }
  }
  if (left_out != 0) errors.push_back(left_out_mark(code(), left_out));
  return errors;
}

Status Status::caused_by(const Status& cause) const noexcept {
  Status error = *this;
  if (ok() || cause.ok()) return error;
  if (internal::View(cause).has_own_request() && cause.code() != Code::Fatal &&
      !internal::View(error).has_own_request()) {
    internal::attempt([&] {
      if (auto request = internal::copy_of_detail<Request>(cause.rep_, internal::Search::kOwn))
        internal::inherit_request(error, cause, internal::Descriptor<Request>::kType, &*request);
    });
  }
  const Status earlier = internal::View(*this).cause().status();
  const Status both[] = {earlier, cause};
  const Code code = internal::joined_code(earlier.code(), cause.code());
  internal::set_cause(error, earlier.ok() ? cause : internal::new_join(code, both, {}));
  return error;
}

Status Status::also(const Status& other) const noexcept {
  if (ok() || other.ok()) return ok() ? other : *this;
  if (other.code() == Code::Fatal) return join(*this, other);
  Status error = *this;
  internal::add_also(error, other);
  return error;
}

}  // namespace upshot
