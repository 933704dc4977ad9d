#include "mixed.h"

namespace {

enum class Thing { file };  // Its name must outlive this plugin.

upshot::Result<int> fail() {
  const upshot::Status cause = upshot::NotFound("no %s", Thing::file);
  UPSHOT_ENSURE_EQ(
      1 + 1, 3,
      upshot::Status(acme::Unnamed{"plugin"}).attach(acme::Named{7}).caused_by(cause).context("c %d", 1));
  return 0;
}

constexpr acme::Plugin kPlugin = {
    .fail = fail,
    .fail_plainly = [](int x) -> upshot::Result<int, upshot::OneOf<acme::Named>> { return acme::Named{x}; },
    .fail_with_text = []() -> upshot::Result<int, upshot::OneOf<acme::Named, acme::Unnamed>> {
      return acme::Unnamed{"text"};
    },
    .fail_privately = []() -> upshot::Status { return Private{}; },
    .read =
        [](upshot::Status
               status) {  // NOLINT(performance-unnecessary-value-param): how it is passed is the test.
          return status.is<Private>() ? "private"
                                      : status.as<acme::Unnamed>().value_or(acme::Unnamed{"none"}).text;
        },
};

}  // namespace

extern "C" [[gnu::visibility("default")]] const acme::Plugin* plugin() { return &kPlugin; }
