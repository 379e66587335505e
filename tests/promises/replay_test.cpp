// Recordings, the samples of each file format, `verify` and traces.
#include <json/json.h>

#include <cstdlib>
#include <fstream>

#include "tests/promises/driven_game.hpp"
#include "tests/promises/expectations.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using namespace std::chrono_literals;
using harness::Ending;
using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<std::string> kRecorded{"backend", "panel", "keeper"};

// Uneven frames, posts from both sources, a pause, a change of speed and a kill. It ends at tick
// 23, with keys that some readers have yet to see.
Ending record(RiggedGame& rigged) {
  rigged.spec.set_seed(11);
  rigged.spec.set_record("game.recording");
  rigged.set_trap({"panel.turn", 3}, "kill");
  DrivenGame game(rigged);
  game.frame(3ms, {post_key(1), post_key(-1)});
  game.frame(54ms, {post_pair()});
  game.control().pause();
  game.control().post_without_waiting({post_key(2)});
  game.frame(500ms, {post_set("panel.Door", "open", 1)});
  game.control().resume();
  game.control().set_time_scale(2);
  game.frame(16ms);
  game.frame(71ms, {post_set("panel.Door", "jammed", 1), post_key(3)});
  game.frame(1ms, {post_key(4)});
  Ending ending = game.finish();
  rigged.spec.clear_record();
  rigged.spec.clear_seed();
  rigged.spec.set_tick_rate(100);
  return ending;
}

Ending replay(RiggedGame& game, const std::string& path) {
  game.spec.set_replay(path);
  return harness::Kernel(game.spec).wait();
}

TEST(Recordings, AReplayGivesTheSameWorldPacedOrNot) {
  RiggedGame game({"backend", "panel", "colony", "wind"});
  const Ending recorded = record(game);
  ASSERT_EQ(recorded.status().tick(), 23U);

  for (const bool paced : {false, true}) {
    game.spec.set_paced(paced);
    const Ending ending = replay(game, "game.recording");
    EXPECT_EQ(ending.exit_status, 0);
    EXPECT_EQ(ending.errors, "");
    EXPECT_EQ(ending.hash(), recorded.hash());
    EXPECT_EQ(harness::resource_bytes(ending.world(), "panel.Frames"),
              harness::resource_bytes(recorded.world(), "panel.Frames"));
  }
}

TEST(Recordings, AResetFromARunIsReplayedOnce) {
  RiggedGame game({"panel", "colony"});
  game.spec.set_record("game.recording");
  game.set_trap({"panel.turn", 4}, "reset");
  const Ending recorded = game.play(12);
  game.spec.clear_record();
  game.set_trap({"panel.turn", 4}, "reset", RiggedGame::kAlways);

  const Ending ending = replay(game, "game.recording");
  EXPECT_EQ(ending.status().tick(), 7U);
  EXPECT_EQ(ending.hash(), recorded.hash());
}

TEST(Recordings, MoreTicksGoOnLiveAndPostsAreRefusedUntilThen) {
  RiggedGame game({"panel"});
  game.spec.set_record("game.recording");
  ASSERT_EQ(game.play(5).exit_status, 0);
  game.spec.clear_record();
  game.spec.set_replay("game.recording");
  for (const std::uint64_t ticks : {3, 8})
    EXPECT_EQ(game.play(ticks).hash(), undisturbed_hash(game, ticks));

  game.spec.set_paused(true);
  harness::Kernel kernel(game.spec);
  EXPECT_EQ(kernel.control().step(2), 2U);
  EXPECT_EQ(error_of([&] { kernel.control().post(post_key(1)); }).code,
            harness::ControlError::kFailedPrecondition);
}

TEST(Recordings, ACutOrDamagedOneIsPlayedAsFarAsItIsWhole) {
  RiggedGame game({"panel"});
  game.spec.set_record("game.recording");
  ASSERT_EQ(game.play(5).exit_status, 0);
  game.spec.clear_record();
  const std::string whole = game.folder.read("game.recording");
  const std::string cut = whole.substr(0, whole.size() - 1);

  for (const auto& [bytes, cause] :
       {std::pair{cut, "it is cut short"}, {cut + '\7', "it is damaged"}}) {
    game.folder.write("bad.recording", bytes);
    const Ending ending = replay(game, "bad.recording");
    EXPECT_EQ(ending.exit_status, 1);
    EXPECT_THAT(ending.errors, HasSubstr(std::string("bad.recording: ") + cause));
    EXPECT_EQ(ending.hash(), undisturbed_hash(game, 4));
  }

  game.folder.write("bad.recording", whole.substr(0, 40));
  expect_refusal(replay(game, "bad.recording"), "it is cut short");
  game.folder.write("bad.recording", std::string(whole).replace(8, 1, "\2"));
  expect_refusal(replay(game, "bad.recording"), "it is from a newer Holm");
  game.spec.set_tick_rate(120);
  expect_refusal(replay(game, "game.recording"), "it has 60 ticks a second");
}

// The files in samples/ are never written again: every later Holm must read them to this world.
constexpr std::string_view kSampleHash = "0297c9ad61126f5eb6141f2af62a8f05";

// A new format needs a new sample. With $HOLM_NEW_SAMPLES set to a folder, this test leaves the
// files there.
TEST(Samples, TheGameThatTheyCameFromStillEndsAlike) {
  RiggedGame game(kRecorded);
  if (const char* folder = std::getenv("HOLM_NEW_SAMPLES")) game.spec.set_directory(folder);
  game.spec.set_save("game.save");
  EXPECT_EQ(record(game).hash(), kSampleHash);
}

TEST(Samples, TheRecordingOfVersion1Plays) {
  RiggedGame game(kRecorded);
  game.spec.set_tick_rate(100);
  const Ending ending = replay(game, HOLM_SAMPLES "/version-1.recording");
  EXPECT_EQ(ending.errors, "");
  EXPECT_EQ(ending.hash(), kSampleHash);
}

TEST(Samples, TheSaveOfVersion1Loads) {
  RiggedGame game({"panel", "keeper"});
  game.spec.set_load(HOLM_SAMPLES "/version-1.save");
  EXPECT_EQ(game.play(0).hash(), kSampleHash);

  const Ending ending = game.play(7);
  ASSERT_EQ(ending.exit_status, 0) << ending.errors;
  const v1::Snapshot& world = ending.world();
  EXPECT_EQ(harness::text(world, harness::values<Link>(world, "panel.Link").at(1).name), "right");
  EXPECT_EQ(harness::entities_with(world, "holm.Parent").size(), 1U);
  EXPECT_THAT(log_of(world, kEveryTenthTick), ElementsAre(1, -1, 2, 3, 4));
  EXPECT_EQ(log_of(world, kSlowWatcher), turns(30));
  EXPECT_EQ(harness::resource<std::uint64_t>(world, "keeper.Recall"), 30U);
}

TEST(Verify, NamesASystemWithHiddenState) {
  RiggedGame game({"panel", "keeper"});
  game.spec.set_verify(true);
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_THAT(ending.errors, HasSubstr("verify: keeper.count at tick 1 gives another result"));
  EXPECT_EQ(occurrences(ending.errors, "verify:"), 1U) << ending.errors;
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 3));
}

TEST(Verify, NamesASystemWithAStrayWrite) {
  RiggedGame game({"tally", "scribbler", "reader"});
  game.spec.set_verify(true);
  game.set_trap({"scribbler.scribble", 1}, "get_away_with_it", RiggedGame::kAlways);
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_THAT(ending.errors,
              HasSubstr("verify: scribbler.scribble at tick 1 writes to tally.Count"));
  EXPECT_EQ(occurrences(ending.errors, "verify:"), 1U) << ending.errors;
}

TEST(Verify, FindsNothingInAnHonestGameAndChangesNothing) {
  RiggedGame game({"colony", "wind", "scribe", "tally", "wallet", "bag", "shop", "panel"});
  game.spec.set_verify(true);
  const Ending ending = game.play(6);

  EXPECT_EQ(ending.exit_status, 0);
  EXPECT_EQ(ending.errors, "");
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 6));
}

TEST(Trace, IsValidJsonWithOneEventForEachRun) {
  RiggedGame game({"tally", "wallet", "bag", "shop"});
  game.spec.set_trace("trace.json");
  game.set_trap({"tally.count", 1}, "kill");
  ASSERT_EQ(game.play(4).exit_status, 0);

  Json::CharReaderBuilder reader;
  Json::CharReaderBuilder::strictMode(&reader.settings_);
  std::ifstream file(game.folder.path("trace.json"));
  Json::Value trace;
  std::string mistakes;
  ASSERT_TRUE(Json::parseFromStream(reader, file, &trace, &mistakes)) << mistakes;
  std::map<std::string, int> runs;
  for (const Json::Value& event : trace["traceEvents"]) {
    if (event["ph"] != "X") continue;
    EXPECT_TRUE(event["ts"].isNumeric() && event["dur"].asDouble() >= 0 && event["tid"].isInt());
    ++runs[event["name"].asString() + " " + event["args"]["result"].asString()];
  }
  // A batch of two is one run, but quote and weigh pass each question on alone.
  const std::map<std::string, int> expected{
      {"tick done", 4},          {"tally.start done", 1},  {"tally.count done", 4},
      {"tally.count failed", 1}, {"tally.hear done", 4},   {"shop.look done", 4},
      {"wallet.look done", 4},   {"bag.look done", 4},     {"wallet.quote done", 8},
      {"bag.weigh done", 20},    {"wallet.rate done", 24}, {"shop.buy done", 4},
      {"wallet.book done", 6},   {"bag.book done", 2},     {"bag.book refused", 2},
      {"shop.note done", 4},     {"wallet.audit done", 2}, {"bag.audit done", 2}};
  EXPECT_EQ(runs, expected);
}

TEST(Trace, APathThatCannotBeWrittenEndsTheLaunch) {
  RiggedGame game({});
  game.spec.set_trace("missing/trace.json");
  expect_refusal(game.play(1), "cannot write " + game.folder.path("missing/trace.json"));
}

}  // namespace
}  // namespace holm::promises
