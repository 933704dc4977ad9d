// The options of an audit: set_up and check, the accepted file, and the variables of the environment.
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>
#include <thread>

#include "support.h"
#include "upshot/testing/audit.h"

namespace judging {

using upshot::Status;
using namespace upshot::testing;
using namespace std::chrono_literals;

[[gnu::noinline]] Status write_block() {
  UPSHOT_RETURN_IF_ERROR(Status());
  return {};
}

int blocks = 0;

[[gnu::noinline]] void write_footer() { blocks += write_block().ok() ? 1 : 0; }

[[gnu::noinline]] Status save(int footers) {
  Status rows = write_block();
  if (rows.ok()) ++blocks;
  if (footers > 0) write_footer();
  if (footers > 1) write_footer();
  return rows.context("saving");
}

std::string fates_in(const Audit& audit) {
  std::string fates;
  for (const Step& step : audit.steps) fates += upshot::format("%s ", step.fate);
  return fates;
}

std::string table_of(const Audit& audit) { return upshot::format("%v", audit); }

// NOLINTBEGIN(concurrency-mt-unsafe)
struct Variable {
  Variable(const char* given, const std::string& value) : name(given) { setenv(name, value.c_str(), 1); }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { unsetenv(name); }
  const char* name;
};
// NOLINTEND(concurrency-mt-unsafe)

struct AcceptedFile {
  ~AcceptedFile() { std::filesystem::remove(path); }

  void write(const std::string& text) const { std::ofstream(path, std::ios::binary) << text; }
  std::string read() const {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  [[gnu::noinline]] Audit audit(int footers = 1) const {
    return fail_each_step([&] { return save(footers); }, {.accepted = path});
  }
  Audit accept(int footers = 1) const {
    const Variable accepting("UPSHOT_AUDIT_ACCEPT", "1");
    return audit(footers);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / upshot::format("upshot-%x.audit", std::random_device()());
};

TEST_CASE("set_up comes before each run and check after it, and neither has steps") {
  std::string order;
  const Audit audit = fail_each_step([&] { return order += "run ", write_block(); },
                                     {.code = upshot::Code::DataLoss,
                                      .set_up = [&] { return order += "set_up ", write_block(); },
                                      .check = [&] { order += "check ", write_block().ignore(); }});
  CHECK(order == "set_up run check set_up run check ");
  CHECK(fates_in(audit) == "Returned ");
  CHECK(audit.steps[0].outcome.code() == upshot::Code::DataLoss);
  CHECK(audit.passed());
}

TEST_CASE("a run whose check fails is Damaged, whatever it returned") {
  const auto both_blocks = [] { return blocks == 2 ? Status() : upshot::DataLoss("%d of 2 blocks", blocks); };
  const Audit audit =
      fail_each_step([] { return save(1); }, {.set_up = [] { blocks = 0; }, .check = both_blocks});
  CHECK(fates_in(audit) == "Damaged Damaged ");
  CHECK(audit.steps[0].damage.message() == "1 of 2 blocks");
  CHECK(audit.steps[0].outcome.message() == "saving: the audit failed this step");
  CHECK(table_of(audit).starts_with("2 steps: 2 Damaged\nDamaged     DataLossError: 1 of 2 blocks\n"));
  CHECK(!audit.passed());
}

TEST_CASE("a step shows its own damage if the heading of its finding has another") {
  int checks = 0;
  const auto check = [&] { return checks++ == 0 ? Status() : upshot::DataLoss("check %d", checks); };
  const std::string table = table_of(fail_each_step([] { return save(1); }, {.check = check}));
  CHECK(contains(table, "Damaged     DataLossError: check 2\n"));
  CHECK(contains(table, "  leaving DataLossError: check 3\n"));
  CHECK(!contains(table, "leaving DataLossError: check 2"));
}

TEST_CASE("if set_up fails, or the clean run's check, no step is failed") {
  const Audit unprepared = fail_each_step(write_block, {.set_up = [] { throw std::out_of_range("9"); }});
  CHECK(unprepared.clean.message() == "setting up: std::out_of_range: 9");
  const Audit unsound = fail_each_step(write_block, {.check = [] { return NotReady{}; }});
  CHECK(unsound.clean.message() == "checking the clean run: not ready");
  for (const Audit* audit : {&unprepared, &unsound}) {
    CHECK((audit->steps.empty() && !audit->passed()));
    CHECK(!contains(table_of(*audit), "Nothing was tested"));
  }
}

TEST_CASE("in a forked audit the check follows a crash, and may itself crash or hang") {
  const AcceptedFile done;
  const auto work = [&] { write_block().ok() ? done.write("done") : std::abort(); };
  const auto damage_by = [&](void (*fail)(), std::chrono::milliseconds limit) {
    const Audit audit = fail_each_step_forked(
        work, limit,
        {.set_up = [&] { done.write(""); }, .check = [&] { done.read().empty() ? fail() : void(); }});
    REQUIRE(fates_in(audit) == "Damaged ");
    CHECK(audit.steps[0].outcome.message() == "the run was ended by signal 6");
    return audit.steps[0].damage.message();
  };
  CHECK(damage_by([] { std::_Exit(4); }, 60s) == "the run exited with status 4");
  CHECK(damage_by([] { std::this_thread::sleep_for(1h); }, 1500ms) == "the run was killed after 1500 ms");
}

TEST_CASE("a finding fails the audit until it is accepted, with its fate", "[lines]") {
  const AcceptedFile file;
  const Audit first = file.audit();
  CHECK((fates_in(first) == "Returned Swallowed " && !first.passed()));
  CHECK(contains(table_of(first), "UPSHOT_AUDIT_ACCEPT=1"));

  CHECK(file.accept().passed());
  const std::string id = first.steps[1].id;
  CHECK(file.read().starts_with("Swallowed " + id +
                                " judging::write_block < judging::write_footer < judging::save"));
  const Audit accepted = file.audit();
  CHECK((accepted.passed() && accepted.steps[1].accepted && !accepted.steps[0].accepted));
  CHECK(table_of(accepted).ends_with("\nAccepted: 1\n"));
  CHECK(!contains(table_of(accepted), "write_footer"));

  file.write("Replaced " + id + " a path\n");
  CHECK(!file.audit().passed());
  CHECK(contains(table_of(file.audit()), "No longer matches: Replaced " + id + " a path\n"));
}

TEST_CASE("a new call does not inherit the acceptance of one with the same names", "[lines]") {
  const AcceptedFile file;
  const std::string id = file.accept(1).steps[1].id;
  const Audit grown = file.audit(2);
  REQUIRE(fates_in(grown) == "Returned Swallowed Swallowed ");
  CHECK((grown.steps[1].id == id + "-1of2" && grown.steps[2].id == id + "-2of2"));
  CHECK((!grown.steps[1].accepted && !grown.steps[2].accepted));
}

TEST_CASE("an accepted file is read however it was saved", "[lines]") {
  const AcceptedFile file;
  const Audit audit = file.audit(2);
  const std::string one = "Swallowed " + audit.steps[1].id;
  const std::string two = "Swallowed\t" + audit.steps[2].id + "  a path # why";
  const std::string saved[] = {"\xef\xbb\xbf" + one + "\r\n\r\n" + two + "\r\n",
                               "# A note.\n  " + two + "\n\n" + one, one + "\r" + two,
                               one + "\n" + two + "\n" + one + "\n"};
  for (const std::string& text : saved) {
    CAPTURE(text);
    file.write(text);
    const Audit read = file.audit(2);
    CHECK(read.passed());
    CHECK(table_of(read).ends_with("\nAccepted: 2\n"));
  }
}

TEST_CASE("a line or a file that cannot be read is named, and never lost", "[lines]") {
  const AcceptedFile file;
  file.write("\n<<<<<<< HEAD\nSwalowed 0123abcd\n");
  const std::string table = table_of(file.accept());
  CHECK(contains(table, upshot::format("Line 2 of %s does not begin with a fate and an id: <<<<<<< HEAD\n",
                                       file.path.filename())));
  CHECK(contains(table, "Line 3 of"));
  CHECK(file.read().starts_with("# <<<<<<< HEAD\n# Swalowed 0123abcd\n\nSwallowed "));

  const std::string utf16("\xff\xfeS\0w\0", 6);
  file.write(utf16);
  const Audit refused = file.accept();
  CHECK((!refused.passed() && contains(table_of(refused), "UTF-16") && file.read() == utf16));

  const Variable accepting("UPSHOT_AUDIT_ACCEPT", "1");
  const Audit unwritten = fail_each_step(write_footer, {.accepted = file.path / "no folder" / "a"});
  CHECK((!unwritten.passed() && contains(table_of(unwritten), "Nothing was accepted")));
}

TEST_CASE("accepting sorts the file, and keeps the comments of the lines that stay", "[lines]") {
  const AcceptedFile file;
  file.accept(2).clean.ignore();
  const std::string both = file.read();
  const std::string one = both.substr(0, both.find('\n'));
  const std::string two = both.substr(one.size() + 1, both.size() - one.size() - 2);
  file.write("# Of the store.\n\n# Above.\n" + two + " # Beside.\nHung 0123abcd gone # Gone.\n" + one + "\n");
  CHECK(file.accept(2).passed());
  CHECK(file.read() == "# Of the store.\n\n" + one + "\n# Above.\n" + two + "  # Beside.\n");

  const Variable accepting("UPSHOT_AUDIT_ACCEPT", "1");
  file.write(both);
  CHECK(!fail_each_step([] { return NotReady{}; }, {.accepted = file.path}).passed());
  CHECK(file.read() == both);
}

TEST_CASE("UPSHOT_AUDIT_ONLY makes one run, in this process") {
  const auto audit = [] { return fail_each_step_forked([] { return save(1); }, 60s); };
  const std::string id = audit().steps.at(1).id;
  blocks = 0;
  const Variable only("UPSHOT_AUDIT_ONLY", id);
  CHECK(fates_in(audit()) == "Swallowed ");
  CHECK(blocks == 1);

  const Variable unknown("UPSHOT_AUDIT_ONLY", "0123abcd");
  CHECK(!audit().passed());
  CHECK(contains(table_of(audit()), "no step of this audit has the id '0123abcd'"));
}

}  // namespace judging
