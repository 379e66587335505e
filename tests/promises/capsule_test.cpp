// A skipped run leaves a crash capsule, from which the kernel can repeat it alone.
#include <filesystem>

#include "kernel/files/capsule_file.hpp"
#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using harness::Kernel;
using testing::HasSubstr;
using testing::Not;

class Capsule : public testing::Test {
 protected:
  Ending skip(const Point& point, const std::string& action, std::uint64_t ticks) {
    game_.spec.set_capsules("capsules");
    game_.set_trap(point, action, RiggedGame::kAlways);
    return game_.play(ticks);
  }

  std::string path(const std::string& name) const {
    return game_.folder.path("capsules/" + name + ".capsule");
  }

  Ending replay(const std::string& name) {
    v1::GameSpec spec;
    spec.set_capsule(path(name));
    *spec.mutable_faults() = game_.spec.faults();
    *spec.add_plugins() = kernel::read_capsule(path(name)).value().plugin();
    return Kernel(spec).wait();
  }

  // The bytes of a type's segment that the skipped run could see.
  std::string seen(const std::string& name, const std::string& type) const {
    const v1::Capsule capsule = kernel::read_capsule(path(name)).value();
    std::string bytes;
    for (const v1::Capsule::Extent& extent : capsule.calls().rbegin()->extents()) {
      const int id = static_cast<int>(extent.segment()) - v1::SEGMENT_FIRST_TYPE;
      if (id >= 0 && capsule.welcome().catalogue(id).name() == type) bytes += extent.data();
    }
    return bytes;
  }

  static std::uint64_t first_number(const std::string& bytes) {
    std::uint64_t number = 0;
    harness::copy_exactly(bytes.substr(0, sizeof number), &number, sizeof number);
    return number;
  }

  RiggedGame game_{{"tally", "wallet", "bag", "shop", "herd"}};
};

TEST_F(Capsule, HasJustWhatTheRunSawAndFailsAgainAlone) {
  EXPECT_THAT(skip({"tally.count", 4}, "segfault", 6).errors, HasSubstr(path("tally.count-4")));
  EXPECT_EQ(seen("tally.count-4", "tally.Count").size(), tally::kRows * sizeof(tally::Count));
  EXPECT_EQ(first_number(seen("tally.count-4", "tally.Count")), 4);
  EXPECT_EQ(seen("tally.count-4", "tally.Stock"), "");

  const Ending again = replay("tally.count-4");
  EXPECT_EQ(again.exit_status, 3);
  EXPECT_THAT(again.errors, HasSubstr("tally.count at tick 4 was killed by SIGSEGV"));
  EXPECT_EQ(game_.launches("shop").size(), 1);

  game_.clear_trap({"tally.count", 4});
  const Ending cured = replay("tally.count-4");
  EXPECT_EQ(cured.exit_status, 0) << cured.errors;
}

TEST_F(Capsule, OfAHangHasTheWorldFromBeforeTheRun) {
  game_.spec.mutable_faults()->set_deadline_seconds(3);
  skip({"tally.count", 2}, "hang", 3);
  EXPECT_EQ(first_number(seen("tally.count-2", "tally.Count")), 2);
  EXPECT_THAT(replay("tally.count-2").errors, HasSubstr("passed its deadline"));
}

TEST_F(Capsule, OfACallHasTheWritesOfTheCallsBeforeIt) {
  skip({"wallet.tip", 0}, "abort", 1);
  EXPECT_EQ(first_number(seen("wallet.book-0", "wallet.Account")), 5);
  // The trap's name is a string in the argument.
  EXPECT_EQ(replay("wallet.book-0").exit_status, 3);
}

TEST_F(Capsule, HasTheAnswersThatTheRunGot) {
  skip({"bag.weigh", 1}, "exception", 2);
  // With no answer it would refuse before it came to the trap.
  EXPECT_THAT(replay("bag.weigh-1").errors, HasSubstr("the trap was sprung"));
}

TEST_F(Capsule, PreparesTheProcessFirst) {
  skip({"herd.graze1", 1}, "abort", 2);
  game_.set_trap({"herd.create1"}, "exit_seven");
  EXPECT_THAT(replay("herd.graze-1").errors, HasSubstr("exited with status 7"));
}

TEST_F(Capsule, HoldsTheBuildAndOutlivesOnlyOlderOnes) {
  namespace fs = std::filesystem;
  fs::create_directories(game_.folder.path("build/deep"));
  game_.folder.write("build/deep/file", "content");
  game_.plugin("herd").set_build(game_.folder.path("build"));
  fs::create_directories(game_.folder.path("capsules"));
  for (int age = 1; age <= 12; ++age) {
    game_.folder.write("capsules/" + std::to_string(age) + ".capsule");
    fs::last_write_time(path(std::to_string(age)),
                        fs::file_time_type::clock::now() - std::chrono::hours(age));
  }
  skip({"herd.graze1", 0}, "abort", 1);
  EXPECT_TRUE(fs::exists(path("9")));
  EXPECT_FALSE(fs::exists(path("10")));
  const v1::Capsule capsule = kernel::read_capsule(path("herd.graze-0")).value();
  ASSERT_EQ(capsule.files_size(), 1);
  EXPECT_EQ(capsule.files(0).path(), "deep/file");
  EXPECT_EQ(capsule.files(0).content(), "content");
}

TEST_F(Capsule, IsRefusedIfAFileWouldLandOutsideItsFolder) {
  for (const std::vector<std::string>& paths : std::vector<std::vector<std::string>>{
           {"../up"}, {"/root"}, {""}, {"link", "link/through"}, {"twice", "twice"}}) {
    v1::Capsule capsule;
    capsule.add_calls();
    for (const std::string& each : paths) capsule.add_files()->set_path(each);
    ASSERT_TRUE(kernel::write_capsule(game_.folder.path("capsules"), "bad", capsule).ok());
    EXPECT_THAT(kernel::read_capsule(path("bad")).status().ToString(), HasSubstr("damaged"));
  }
}

TEST_F(Capsule, OfVersionOneReplays) {
  v1::GameSpec spec;
  spec.set_capsule(HOLM_SAMPLES "/version-1.capsule");
  *spec.mutable_faults() = game_.spec.faults();
  *spec.add_plugins() = game_.plugin("tally");
  EXPECT_THAT(
      Kernel(spec).wait().errors,
      HasSubstr("tally.count at tick 4 ran to its end this time; in the game it was killed"));
}

TEST_F(Capsule, IsNotLeftByARunThatSucceedsInTheEnd) {
  game_.spec.set_capsules("capsules");
  game_.set_trap({"tally.count", 1}, "segfault", 2);
  EXPECT_THAT(game_.play(2).errors, Not(HasSubstr("capsule")));
  EXPECT_FALSE(game_.folder.has("capsules"));
}

}  // namespace
}  // namespace holm::promises
