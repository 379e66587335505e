// Declared access is enforced, and a plugin that breaks the protocol fails alone.
#include <fstream>
#include <map>
#include <sstream>

#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using testing::HasSubstr;

// The permissions with which a process maps the segment of each type.
std::map<std::string, std::string> mapped_types(std::uint32_t pid) {
  constexpr std::string_view kPrefix = "/memfd:holm:";
  std::map<std::string, std::string> types;
  std::ifstream maps("/proc/" + std::to_string(pid) + "/maps");
  for (std::string line; std::getline(maps, line);) {
    std::string permissions, file, unused;
    std::istringstream(line) >> unused >> permissions >> unused >> unused >> unused >> file;
    if (!file.starts_with(kPrefix) || file.find('.') == std::string::npos) continue;
    // Inaccessible stretches are the gaps that stop an overrun.
    if (!permissions.starts_with("--")) types[file.substr(kPrefix.size())] = permissions;
  }
  return types;
}

TEST(Access, APluginMapsOnlyWhatItDeclared) {
  RiggedGame game({"tally", "reader", "bystander"});
  harness::Kernel kernel(game.paced());
  const v1::GameStatus status = kernel.wait_for_tick(2);

  using Mappings = std::map<std::string, std::string>;
  EXPECT_EQ(mapped_types(harness::plugin_status(status, "reader").pid()),
            (Mappings{{"reader.Notes", "rw-s"}, {"tally.Count", "r--s"}}));
  EXPECT_EQ(mapped_types(harness::plugin_status(status, "bystander").pid()),
            (Mappings{{"bystander.Notes", "rw-s"}}));
}

TEST(Access, AWriteToAReadOnlyColumnFailsThatPluginAlone) {
  const RiggedGame game({"tally", "reader", "bystander"});
  game.set_trap({"reader.read", 2}, "write", RiggedGame::kAlways);
  const Ending ending = game.play(5);

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_THAT(ending.errors, HasSubstr("reader.read at tick 2 was killed by SIGSEGV"));
  EXPECT_EQ(ending.plugin("reader").skipped_runs(), 1U);
  expect_only_casualty(ending, "reader");
  expect_tally(ending.world(), 5);
  EXPECT_EQ(notes_of(ending.world(), "reader").sum, (1 + 2 + 4 + 5) * tally::kRows);
}

TEST(Access, AWriteThroughAForbiddenMappingIsUndone) {
  const RiggedGame game({"tally", "raw"});
  game.set_trap({"raw.start"}, "map_and_write");
  const Ending ending = game.play(3);

  EXPECT_THAT(ending.errors, HasSubstr("mapped tally.Count for writing"));
  expect_only_casualty(ending, "raw");
  expect_tally(ending.world(), 3);
}

TEST(Protocol, ARawClientIsAFullPlugin) {
  struct Cell {
    std::uint64_t value;
    layout::Handle note;
  };
  const Ending ending = RiggedGame({"tally", "raw"}).play(3);

  ASSERT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("raw").language(), "raw gRPC");
  std::map<std::uint64_t, int> cells_by_value;
  for (const Cell& cell : harness::values<Cell>(ending.world(), "raw.Cell")) {
    ++cells_by_value[cell.value];
    EXPECT_EQ(harness::text(ending.world(), cell.note), "a raw note");
  }
  EXPECT_EQ(cells_by_value, (std::map<std::uint64_t, int>{{0, 1}, {1, 1}, {2, 1}, {3, 100}}));
}

TEST(Protocol, ARawClientAsksAndAnswers) {
  const RiggedGame game({"tally", "raw"});
  game.set_trap({"raw.work", 1}, "ask");
  const Ending ending = game.play(3);

  EXPECT_THAT(ending.output, HasSubstr("[raw] the answer is 21 and a raw note"));
  expect_only_casualty(ending, "");
}

TEST(Protocol, PluginsThatListTypesInOppositeOrdersSeeTheSameColumns) {
  RiggedGame game({"raw", "tally", "mirror"});
  game.plugin("mirror").add_environment("REVERSED=1");
  const Ending ending = game.play(3);

  EXPECT_THAT(ending.output, HasSubstr("[raw] tick 2: counts 3000, stocks 7000"));
  EXPECT_THAT(ending.output, HasSubstr("[mirror] tick 2: counts 3000, stocks 7000"));
}

TEST(Protocol, NoComponentDataCrossesTheSocket) {
  const Ending ending = RiggedGame({"tally", "raw"}, {"ROWS=500000"}).play(2);

  // The plugin has read 8 MB of columns, and ends the line with the size of its Run.
  const std::string line = "[raw] tick 1: counts 1000000, stocks 3500000, message ";
  ASSERT_THAT(ending.output, HasSubstr(line));
  EXPECT_LT(std::stoi(ending.output.substr(ending.output.find(line) + line.size())), 1000);
}

TEST(Protocol, ReflectionListsBothServices) {
  RiggedGame game({});
  harness::Kernel kernel(game.paced());
  EXPECT_THAT(kernel.control().services(),
              testing::IsSupersetOf({"holm.v1.Plugins", "holm.v1.Control"}));
}

// Each comes from a run that has also written its column, and queued a good spawn and event.
class Nonsense : public testing::TestWithParam<Misdeed> {};

TEST_P(Nonsense, FailsItsSenderAloneAndChangesNothing) {
  const RiggedGame game({"tally", "raw", "reader"});
  const bool is_passive = GetParam().action.ends_with("undeclared_commands");
  game.set_trap({is_passive ? "raw.passive" : "raw.work", 2}, GetParam().action);
  const Ending ending = game.play(5);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("raw").restarts(), 1U);
  EXPECT_THAT(ending.errors, testing::ContainsRegex("holm: raw[^\n]*" + GetParam().report));
  expect_only_casualty(ending, "raw");
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 5));
}

const std::vector<Misdeed> kNonsense{
    {"wrong_run", "another run"},
    {"reply_twice", "(another run|out of turn)"},
    {"empty_message", "out of turn"},
    {"hello_again", "out of turn"},
    {"failed", "out of ideas"},
    {"unparsable", "malformed"},
    {"stream_closed", "closed its stream"},
    {"offset_past_the_outbox", "outbox"},
    {"offset_that_wraps", "outbox"},
    {"size_past_the_outbox", "outbox"},
    {"unknown_command", "unknown command 77"},
    {"unknown_type", "unknown type id 4000000"},
    {"type_twice", "raw.Cell twice"},
    {"rows_missing", "cut short"},
    {"half_a_header", "cut short"},
    {"too_many_spawns", "more than 16777216 spawns"},
    {"resource_as_component", "tally.Totals as a component"},
    {"undeclared_event", "tally.Tock"},
    {"undeclared_commands", "commands, which it did not declare"},
    {"wild_handle", "handle"},
    {"handle_past_the_outbox", "handle"},
    {"huge_string", "limit"},
    {"wild_handle_in_column", "handle"},
    {"stretched_handle_in_column", "handle"},
    {"map_undeclared", "mapped tally.Totals"},
    {"map_for_writing", "mapped tally.Count for writing"},
    {"ask_for_wrong_run", "another run"},
    {"ask_undeclared", "an ask that it did not declare"},
    {"ask_past_the_outbox", "outbox"},
    {"ask_with_rows_that_wrap", "more than 16777216 arguments"},
    {"ask_with_wild_handle", "handle"},
    {"ask_and_answer_past_the_outbox", "serve[^\n]*outbox"},
    {"ask_and_answer_wild_handle", "serve[^\n]*handle"},
    {"ask_and_finish_the_asker", "another run"},
    {"transaction_with_short_argument", "wrong size for raw.serve"},
    {"transaction_with_wild_handle", "handle"},
    {"transaction_too_long", "more than 1024 calls"},
    {"transaction_with_undeclared_commands", "did not declare commands"},
    {"refusal", "only a manual system"},
    {"speed_of_zero", "speed of 0"},
    {"frame_unasked", "out of turn"},
    {"unknown_scene", "scene"},
};
INSTANTIATE_TEST_SUITE_P(Protocol, Nonsense, testing::ValuesIn(kNonsense),
                         testing::PrintToStringParamName());

TEST(Protocol, RandomBytesAsCommandsChangeNothing) {
  constexpr std::uint64_t kTicks = 20;
  const RiggedGame game({"tally", "raw"});
  for (std::uint64_t tick = 0; tick < kTicks; ++tick) game.set_trap({"raw.work", tick}, "noise");
  const Ending ending = game.play(kTicks);

  EXPECT_EQ(ending.plugin("raw").restarts(), kTicks);
  expect_only_casualty(ending, "raw");
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, kTicks));
}

// A flipped bit may leave a good command, so the world may change; nobody else may fail.
TEST(Protocol, CommandsWithAFlippedBitHarmNobodyElse) {
  constexpr std::uint64_t kTicks = 120;
  const RiggedGame game({"tally", "raw", "reader"});
  for (std::uint64_t tick = 0; tick < kTicks; ++tick) game.set_trap({"raw.work", tick}, "mutation");
  const Ending ending = game.play(kTicks);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_GT(ending.plugin("raw").restarts(), 0U);
  EXPECT_LT(ending.plugin("raw").restarts(), kTicks);
  expect_only_casualty(ending, "raw");
  EXPECT_EQ(notes_of(ending.world(), "reader").runs, kTicks);
}

class BadHandshake : public testing::TestWithParam<Misdeed> {};

TEST_P(BadHandshake, IsRefusedWithItsCause) {
  const RiggedGame game({"tally", "raw"});
  game.set_trap({"raw.handshake"}, GetParam().action, RiggedGame::kAlways);
  const Ending ending = game.play(3);

  expect_refusal(ending, GetParam().report);
  EXPECT_THAT(ending.errors, HasSubstr("raw"));
}

const std::vector<Misdeed> kBadHandshakes{
    {"wrong_version", "version 9041"},
    {"wrong_token", "raw cannot start"},
    {"declare_first", "raw cannot start"},
    {"import_retyped", "tally.Count.value"},
    {"import_with_extra_field", "bonus"},
    {"import_unknown", "tally.Missing"},
    {"field_past_the_end", "raw.Cell.note"},
    {"overlapping_fields", "raw.Cell.note"},
    {"unknown_kind", "raw.Cell.note"},
    {"list_without_element", "raw.Cell.note"},
    {"huge_type", "2147483648 bytes"},
    {"short_default", "default"},
    {"foreign_type", "tally.Cell"},
    {"aliasing_queries", "raw.Cell twice"},
    {"unknown_term", "tally.Absent"},
    {"unknown_stage", "teatime"},
    {"writes_parent", "holm.Parent"},
    {"system_twice", "raw.work"},
    {"unknown_callee", "tally.ghost"},
    {"fixed_callee", "cannot ask tally.count"},
    {"component_as_argument", "raw.Cell"},
    {"manual_with_events", "raw.serve"},
    {"period_of_zero", "period"},
    {"period_below_a_tick", "raw.work"},
    {"condition_on_unknown_field", "laps"},
    {"hook_with_commands", "raw.create"},
};
INSTANTIATE_TEST_SUITE_P(Protocol, BadHandshake, testing::ValuesIn(kBadHandshakes),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace holm::promises
