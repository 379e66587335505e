// Saves: what they keep, and what befalls their files.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <random>

#include "tests/promises/expectations.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using harness::Kernel;
using testing::HasSubstr;

const std::vector<std::string> kColony{"colony", "wind", "scribe"};

// Plays on from one save, or from the start if it is empty, and ends with another.
Ending play_between(RiggedGame game, const std::string& from, std::uint64_t ticks,
                    const std::string& to = "") {
  game.spec.set_load(from);
  game.spec.set_save(to);
  return game.play(ticks);
}

class Saves : public testing::Test {
 protected:
  harness::TemporaryFolder folder_;
  const std::string path_ = folder_.path("game.save");
};

TEST_F(Saves, AGameThatIsSavedAndLoadedEqualsTheUnbrokenOne) {
  const std::vector<std::string> packages{"colony", "wind", "scribe", "tally", "wallet",
                                          "bag",    "shop", "panel",  "rates", "keeper"};
  const Ending unbroken = RiggedGame(packages).play(200);
  ASSERT_EQ(unbroken.exit_status, 0) << unbroken.errors;

  // In the second, the slow readers have changes waiting.
  for (const std::uint64_t tick : {100, 107}) {
    const Ending first = play_between(RiggedGame(packages), "", tick, path_);
    EXPECT_EQ(play_between(RiggedGame(packages), path_, 0).hash(), first.hash());
    const Ending second = play_between(RiggedGame(packages), path_, 200 - tick);

    EXPECT_EQ(second.exit_status, 0) << second.errors;
    EXPECT_EQ(second.status().tick(), 200U);
    EXPECT_EQ(second.hash(), unbroken.hash());
    for (const char* type : {"colony.Life", "wind.Leaf", "bag.Receipt"}) {
      EXPECT_EQ(harness::entities_with(second.world(), type),
                harness::entities_with(unbroken.world(), type));
    }
  }
}

TEST_F(Saves, SavingChangesNothingAndTheSaveHasItsOwnSeed) {
  RiggedGame game({"colony", "wind", "scribe", "panel"});
  game.spec.set_seed(5);
  const std::string unbroken = game.play(30).hash();
  game.set_trap({"panel.turn", 11}, "save");
  EXPECT_EQ(game.play(30).hash(), unbroken);

  game.spec.set_seed(6);
  game.spec.set_load("steered.save");
  EXPECT_EQ(game.play(18).hash(), unbroken);
}

TEST_F(Saves, TheDataOfAnAbsentPluginSurvives) {
  const std::vector<std::string> all{"colony", "keeper", "rates"};
  const Ending first = play_between(RiggedGame(all), "", 30, path_);
  const Ending without = play_between(RiggedGame({"rates"}), path_, 60, path_);
  ASSERT_EQ(without.exit_status, 0) << without.errors;
  const Ending back = play_between(RiggedGame(all), path_, 0);
  ASSERT_EQ(back.exit_status, 0) << back.errors;

  const auto names = [](const Ending& ending) {
    std::map<layout::EntityId, std::string> result;
    for (const auto& [entity, name] :
         harness::components<std::array<layout::Handle, 2>>(ending.world(), "colony.Name")) {
      result[entity] =
          harness::text(ending.world(), name[0]) + harness::text(ending.world(), name[1]);
    }
    return result;
  };
  EXPECT_EQ(names(first).size(), 600U);
  EXPECT_EQ(names(back), names(first));
  EXPECT_EQ(back.hash(), without.hash());
  const Ending later = play_between(RiggedGame(all), path_, 1);
  EXPECT_EQ(harness::resource<std::uint64_t>(later.world(), "keeper.Recall"), 31U);
}

TEST_F(Saves, TransientTypesAreLeftOut) {
  EXPECT_EQ(frames_of(play_between(RiggedGame({"panel"}), "", 5, path_).world()).count, 5U);
  EXPECT_EQ(frames_of(play_between(RiggedGame({"panel"}), path_, 0).world()).count, 0U);
  EXPECT_THAT(play_between(RiggedGame({}), path_, 0).world().types(),
              testing::Each(testing::Property(&v1::Type::name, testing::Ne("panel.Frames"))));
}

TEST_F(Saves, TheGameGoesOnDuringASaveAndAKillLeavesThePreviousOneWhole) {
  RiggedGame game(kColony);
  game.spec.set_paused(true);
  const harness::TemporaryFolder disk;
  ::setenv("STUCK_DISK", disk.path().c_str(), 1);
  ::setenv("LD_PRELOAD", HOLM_STUCK_DISK, 1);
  Kernel kernel(game.spec);
  ::unsetenv("LD_PRELOAD");
  kernel.control().step(5);
  kernel.control().save(path_);
  const std::string saved = kernel.control().status().hash();
  kernel.control().step(5);

  disk.write("stuck", "");
  auto saving = std::async(std::launch::async, [&] {
    return error_of([&] { harness::Control(kernel.socket()).save(path_); }).code;
  });
  kernel.wait_until([&] { return !disk.has("stuck"); }, "the save");
  EXPECT_EQ(kernel.control().step(5), 15U);
  kernel.signal(SIGKILL);

  EXPECT_NE(saving.get(), 0);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
  EXPECT_EQ(play_between(RiggedGame(kColony), path_, 0).hash(), saved);
}

TEST_F(Saves, AFullDiskFailsTheSaveAndLeavesThePreviousOneWhole) {
  RiggedGame game(kColony);
  game.spec.set_paused(true);
  game.spec.set_save(path_);
  Kernel kernel(game.spec);
  kernel.control().save(path_);
  const std::string previous = folder_.read("game.save");
  kernel.control().step(5);

  const rlimit limit{previous.size() / 2, previous.size() / 2};
  ASSERT_EQ(::prlimit(kernel.pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_THAT(error_of([&] { kernel.control().save(path_); }).what(),
              HasSubstr("cannot write " + path_));
  const Ending ending = kernel.stop();

  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_THAT(ending.errors, HasSubstr("cannot write " + path_));
  EXPECT_EQ(ending.status().tick(), 5U);
  EXPECT_TRUE(folder_.read("game.save") == previous);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
}

TEST_F(Saves, APathThatCannotBeWrittenIsRefusedAndTheGameGoesOn) {
  RiggedGame game({"panel"});
  Kernel kernel(game.paced());
  for (const std::string& path : {std::string("/dev/null/game.save"), folder_.path()})
    EXPECT_THAT(error_of([&] { kernel.control().save(path); }).what(),
                HasSubstr("cannot write " + path));
  EXPECT_EQ(kernel.stop().exit_status, 0);
}

class BadSaves : public Saves {
 protected:
  Ending load(const std::string& bytes) {
    folder_.write("game.save", bytes);
    return play_between(RiggedGame({}), path_, 0, path_);
  }

  void expect_refused(const std::string& bytes, const std::string& cause) {
    expect_refusal(load(bytes), "cannot load " + path_ + ": " + cause);
    EXPECT_TRUE(folder_.read("game.save") == bytes);
  }

  const Ending saved_ = play_between(RiggedGame({"panel"}), "", 5, path_);
  const std::string whole_ = folder_.read("game.save");
};

TEST_F(BadSaves, ACutNewerOrForeignFileIsRefusedAndLeftAlone) {
  for (const std::size_t size :
       {0UL, 5UL, 8UL, 12UL, 14UL, 20UL, whole_.size() / 2, whole_.size() - 1}) {
    SCOPED_TRACE(size);
    expect_refused(whole_.substr(0, size), "it is cut short");
  }
  expect_refused(whole_ + "more", "it is damaged");
  expect_refused(std::string(whole_).replace(8, 1, "\3"), "it is from a newer Holm");
  expect_refused("[game]\nname = \"swarm\"\n", "it is not a Holm save");
  expect_refused("HOLMRECO" + whole_.substr(8), "it is not a Holm save");
  expect_refusal(play_between(RiggedGame({}), path_ + "s", 0), "No such file");
}

// Compressed data has a few bits that mean nothing.
TEST_F(BadSaves, AFlippedBitIsRefusedOrChangesNothing) {
  const std::string intact = load(whole_).hash();
  std::mt19937 random(3);
  int refusals = 0;
  for (std::size_t flip = 0; flip < 60; ++flip) {
    std::string bytes = whole_;
    const std::size_t at = flip < 24 ? flip : random() % bytes.size();
    bytes[at] = static_cast<char>(bytes[at] ^ (1U << (random() % 8)));
    SCOPED_TRACE(at);
    const Ending ending = load(bytes);
    if (ending.exit_status == 0) {
      EXPECT_EQ(ending.hash(), intact);
    } else {
      expect_refusal(ending, "cannot load " + path_ + ": it is ");
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 50);
}

TEST_F(BadSaves, ATypeWhoseLayoutHasChangedIsRefusedByName) {
  RiggedGame game({});
  v1::Type& link = *game.spec.add_types() = pair_scene().types(0);
  link.set_name("panel.Dial");
  game.spec.set_load(path_);
  expect_refusal(game.play(0), "panel.Dial");
}

}  // namespace
}  // namespace holm::promises
