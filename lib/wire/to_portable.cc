// From a Status to a PortableError.
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "record/marks.h"
#include "status/debug_lines.h"
#include "wire/fit.h"
#include "wire/renumber.h"

namespace upshot {
namespace internal::v2 {
namespace {

// The size of an export is estimated as the bytes of its texts, plus this overhead for each error and text.
constexpr std::size_t kSizeOfAnError = 200;
constexpr std::size_t kSizeOfAText = 32;

constexpr std::size_t kLargestExport = std::size_t{256} << 20;
// A Status can share its parts, but a tree must repeat them, so a small Status could expand to more than
// memory holds. The repeats may take this many bytes, plus twice the size of all that is not a repeat.
constexpr std::size_t kAllowanceForRepeats = std::size_t{8} << 20;

constexpr const char* kCutDetails = "[more details were cut]";

// The parts of an error that the public does not get. They are withheld from its members too.
struct Withheld {
  bool message = false;
  bool fields = false;
};

// The parts that the audience gets from the layers of one error. Reading them visits every layer, even one
// that gives nothing, such as a hop. So the result is cached for an error that is written more than once.
struct Layers {
  View cause = {};
  std::string hint = {};
  std::vector<Extra> extras = {};
  std::vector<std::string> debug_lines = {};
  std::optional<std::string> message = {};
  std::optional<std::string> short_message = {};  // With only the count of a join's members.
};

using KeepStandard = std::function<void(std::string&)>;

class Exporter {
 public:
  // With no audience, the error stays inside the program.
  Exporter(std::optional<Audience> audience, const KeepStandard& keep_standard)
      : audience_(audience), keep_standard_(keep_standard) {}

  PortableError convert(View status, std::size_t depth, Withheld withheld = {}) {
    if (audience_ == Audience::Public) {
      withheld = {withheld.message || status.is_private(), withheld.fields || status.is_servers_fault()};
    }
    if (is_full() || is_cut_repeat(status)) return placeholder(status.code());
    const bool is_repeat = written_.contains(status.identity());
    std::optional<Layers> for_once;
    std::optional<Layers>& layers = is_repeat ? repeated_[status.identity()] : for_once;
    if (!layers) layers = layers_of(status);
    const View cause = layers->cause;
    if (depth == kDeepestPortable && (!cause.ok() || !status.join().ok())) return placeholder(status.code());

    if (depth > 1) written_.insert(status.identity());  // The outermost error cannot come again.
    PortableError error{.code = status.code(), .hint = layers->hint};
    ++count_;
    charge(kSizeOfAnError + clean(error.hint), is_repeat);
    add_extras(*layers, is_repeat, withheld, error);

    // A join's message includes those of its members. Once repeats are being cut, or the tree is full, the
    // message of an inner join gives only the number of its members.
    const std::size_t repeats_before = repeats_;
    const std::size_t cuts_before = cuts_;
    add_members(status, depth, withheld, error);
    const bool holds_repeats = repeats_ != repeats_before || cuts_ != cuts_before;
    const bool shorten = depth > 1 && ((holds_repeats && repeats_are_spent()) || is_full());
    if (withheld.message) {
      error.message = error_name(status.code());
    } else {
      std::optional<std::string>& message = shorten ? layers->short_message : layers->message;
      const Hints hints = gets_everything() ? Hints::kInseparable : Hints::kNone;
      if (!message) message = status.message({hints, !shorten, audience_ == Audience::Public});
      error.message = is_repeat ? std::string(*message) : *std::move(message);
    }
    charge(clean(error.message), is_repeat || holds_repeats);

    if (!cause.ok()) error.cause.push_back(convert(cause, depth + 1));
    return error;
  }

 private:
  bool gets_everything() const { return !audience_ || audience_ == Audience::Debug; }

  Layers layers_of(View status) const {
    Layers layers{.extras = status.extras()};
    std::erase_if(layers.extras, [&](const Extra& extra) { return !is_sent(extra); });
    if (gets_everything()) {
      layers.cause = status.cause();
      layers.hint = status.hint();
    }
    if (audience_ == Audience::Debug) {
      for_each_debug_line(status, [&](std::string_view line) {
        layers.debug_lines.emplace_back(line);
        return true;
      });
    }
    return layers;
  }

  // The count must leave room for two placeholders at each unfinished level: one for a member and one for a
  // cause. The size must leave room for two messages: the current one and the outermost.
  bool is_full() const { return count_ + 2 * kDeepestPortable >= kMostPortableErrors || !has_room_for(0); }
  bool has_room_for(std::size_t size) const {
    return firsts_ + repeats_ + size + 2 * kMaxMessage < kLargestExport;
  }
  bool repeats_are_spent() const { return repeats_ > kAllowanceForRepeats + 2 * firsts_; }
  bool is_cut_repeat(View error) const { return repeats_are_spent() && written_.contains(error.identity()); }

  void charge(std::size_t size, bool is_repeat) { (is_repeat ? repeats_ : firsts_) += size; }

  // Returns the placeholder that stands for errors that were cut.
  PortableError placeholder(Code code) {
    ++count_;
    ++cuts_;
    return {.code = code, .message = kCutMessage};
  }

  // Makes a text valid UTF-8 if it is to leave the program, and returns its size.
  std::size_t clean(std::string& text) const {
    if (audience_) make_valid_utf8(text);
    return text.size();
  }

  void add_members(View status, std::size_t depth, Withheld withheld, PortableError& error) {
    Code left_out = Code::Ok;  // The code of the first member that was left out.
    const auto leave_out = [&](View part) { left_out = left_out == Code::Ok ? part.code() : left_out; };
    // If the members of a join have been listed before, listing them again only adds repeats.
    const auto may_open = [&](View part) {
      return opened_.insert(part.join().identity()).second || !repeats_are_spent();
    };
    if (status.join().ok()) return;
    if (!may_open(status)) leave_out(status);
    for (Members members(left_out == Code::Ok ? status : View()); !members.done();) {
      const View member = members.front();
      if (is_full()) {
        leave_out(member);
        break;
      }
      if (member.is_plain_join() && may_open(member)) {
        members.open();
      } else if (member.is_plain_join() || is_cut_repeat(member)) {
        leave_out(members.take());
      } else {
        error.joined.push_back(convert(members.take(), depth + 1, withheld));
      }
    }
    if (left_out != Code::Ok) error.joined.push_back(placeholder(left_out));
  }

  // Adds the details and the debug lines, until one does not fit.
  void add_extras(const Layers& layers, bool is_repeat, Withheld withheld, PortableError& error) {
    bool fits = true;
    const auto reserve = [&](std::size_t size) {
      fits = fits && has_room_for(size) && !(is_repeat && repeats_are_spent());
      if (fits) charge(size, is_repeat);
      return fits;
    };
    const auto add_line = [&](std::string line) {
      if (reserve(kSizeOfAText + clean(line))) error.debug_lines.push_back(std::move(line));
      return fits;
    };
    for (const Extra& extra : layers.extras) {
      if (!fits) break;
      if (extra.is_named()) {
        NamedDetail named = extra.named();
        PortableDetail detail{std::move(named.domain), std::move(named.reason), std::move(named.fields)};
        if (withheld.message && is_help(detail.domain, detail.reason)) continue;
        if (withheld.fields && !is_about_the_request(detail.domain, detail.reason)) detail.fields.clear();
        hold_back_extensions(detail);
        if (auto sent = renumbered(detail, number_to_send)) detail = *std::move(sent);
        if (!reserve(clean(detail))) break;
        if (extra.is_the_error()) error.error_detail = error.details.size();
        error.details.push_back(std::move(detail));
      } else {
        add_line(extra.text());
      }
    }
    for (const std::string& line : layers.debug_lines) {
      if (!add_line(line)) break;
    }
    if (!fits) error.debug_lines.emplace_back(kCutDetails);
  }

  // Whether the audience gets this detail or note. An unnamed detail is sent only as its message, in a debug
  // line. Notes are skipped here for Audience::Debug, whose debug lines already include them.
  bool is_sent(const Extra& extra) const {
    if (extra.is_note()) return !audience_ && !extra.is_outside();
    if (!extra.is_named()) return gets_everything() && !extra.is_the_error();
    if (gets_everything()) return true;
    const auto [domain, reason] = extra.name();
    if (audience_ == Audience::Trusted) return domain != kOwnDomain || reason != kAbseilPayload;
    return !extra.is_outside() &&
           (domain != kOwnDomain || is_about_the_request(domain, reason) || is_help(domain, reason));
  }

  // The extension members of a peer's problem document could hold anything, such as a server's debug page.
  void hold_back_extensions(PortableDetail& detail) const {
    if (gets_everything() || !is_own(detail, kHttpProblem)) return;
    for (auto& [name, value] : detail.fields) {
      if (name != "members") continue;
      keep_standard_ ? keep_standard_(value) : void(value = "{}");
    }
  }

  std::size_t clean(PortableDetail& detail) const {
    std::size_t size = 2 * kSizeOfAText + clean(detail.domain) + clean(detail.reason);
    for (auto& [name, value] : detail.fields) size += 2 * kSizeOfAText + clean(name) + clean(value);
    return size;
  }

  std::optional<Audience> audience_;
  const KeepStandard& keep_standard_;
  std::size_t count_ = 0;
  std::size_t cuts_ = 0;
  std::size_t firsts_ = 0;   // The size of all that was written for the first time.
  std::size_t repeats_ = 0;  // The size of all that was written again.
  std::unordered_set<std::uintptr_t> written_;
  std::unordered_set<std::uintptr_t> opened_;
  std::unordered_map<std::uintptr_t, std::optional<Layers>> repeated_;
};

bool has_private_member(View error) {
  std::unordered_set<std::uintptr_t> opened;
  for (Members members(error); !members.done();) {
    const View member = members.front();
    if (member.is_private() && !member.is_plain_join()) return true;
    const bool is_new_join = !member.join().ok() && opened.insert(member.join().identity()).second;
    is_new_join ? members.open() : void(members.take());
  }
  return false;
}

}  // namespace

bool withholds_a_message(const Status& error) noexcept {
  return View(error).is_private() || attempt([&] { return has_private_member(View(error)); }, true);
}

PortableError export_for(const Status& status, std::optional<Audience> audience,
                         const KeepStandard& keep_standard) noexcept {
  note_reading(status);
  if (status.ok()) return {.code = Code::Ok};
  return attempt([&] { return Exporter(audience, keep_standard).convert(View(status), 1); },
                 {.code = status.code()});
}

}  // namespace internal::v2

PortableError to_portable(const Status& status) noexcept {
  return internal::export_for(status, std::nullopt);
}

PortableError to_portable(const Status& status, SendOptions options) noexcept {
  PortableError error = internal::export_for(status, options.to);
  const auto fits = [&](const PortableError& trial) {
    return internal::encode_portable(trial).size() <= options.max_bytes;
  };
  if (options.max_bytes == 0 || internal::attempt([&] { internal::make_fit(error, fits); })) return error;
  return {.code = status.code()};
}

}  // namespace upshot
