// `holm run`, and the commands that steer it, on real games.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/harness/waiting.hpp"
#include "tests/tools/game_folder.hpp"

namespace holm::tools {
namespace {

namespace fs = std::filesystem;
using harness::eventually;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

// No test should fail because the machine is busy.
constexpr const char* kPatient = "[faults]\ndeadline = '5m'\nstartup = '5m'\n";
constexpr const char* kTwoAges = R"({"entities": [
  {"components": {"Age": {}}}, {"components": {"Age": {}, "Sample": {}}}]})";

class Command : public testing::Test {
 protected:
  Command() { game_.use_specimen(kTwoAges, kPatient); }

  Result holm(const std::vector<std::string>& arguments) { return run_holm(game_, arguments); }

  // As the user would from `folder`, which is not the game's.
  Result holm_in(const GameFolder& folder, const std::vector<std::string>& arguments) {
    return run_holm(game_, arguments, {"--chdir=" + folder.path().string()});
  }

  std::unique_ptr<Holm> start_paused() {
    auto run = std::make_unique<Holm>(game_, std::vector<std::string>{"run", "--paused"});
    EXPECT_TRUE(eventually([&] {
      if (run->process().has_ended()) throw std::runtime_error(run->wait().errors);
      return holm({"status"}).status == 0;
    }));
    return run;
  }

  Json::Value status() { return holm({"status", "--json"}).json(); }

  std::unique_ptr<Holm> start() {
    auto run = std::make_unique<Holm>(
        game_, std::vector<std::string>{"run", "--dump", game_.path("dump.json"), "--report",
                                        game_.path("report.json")});
    const std::string pid = std::to_string(run->process().pid());
    EXPECT_TRUE(eventually([&] {
      if (run->process().has_ended()) throw std::runtime_error(run->wait().errors);
      const Result status = holm({"status", "--json", "--pid", pid});
      return status.status == 0 && status.json()["tick"].asInt() > 0;
    }));
    return run;
  }

  Json::Value specimen() { return holm({"status", "--json"}).json()["plugins"]["specimen"]; }

  void expect_files_of_one_tick() {
    const Json::Value tick = game_.read_json("report.json")["tick"];
    EXPECT_GT(tick.asInt(), 0);
    EXPECT_EQ(game_.read_json("dump.json")["entities"][0]["components"]["specimen.Age"]["ticks"],
              tick);
  }

  GameFolder game_;
};

TEST_F(Command, AWrongCommandLineExitsWith2) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "Usage"},
      {{"stauts"}, R"(did you mean "status"?)"},
      {{"run", "--tick", "1"}, R"(did you mean "--ticks"?)"},
      {{"run", "--ticks", "-1"}, "write a whole number"},
      {{"run", "--ticks", "1", "--seconds", "1"}, "excludes"},
      {{"run", "--seconds", "nan"}, "write a number"},
      {{"run", "--jobs", "0"}, "from 1 to"},
      {{"run", "--dump", game_.path("a"), "--report", game_.path("a")}, "the same file"},
      {{"--json", "status"}, R"(put it after "status")"},
      {{"run", "--input", game_.path("start.json"), "--record", game_.path("./start.json")},
       "the same file"},
      {{"run", "--load", game_.path("start.json"), "--dump", game_.path("start.json")},
       "the same file"},
      {{"run", "--save", "-"}, "needs a file's name"},
      {{"plan", "--json", "--dot"}, "excludes"},
      {{"speed", "0"}, "from 0.001 to 100"},
      {{"step", "many"}, "write a whole number"},
      {{"set", "Dice.roll"}, "set needs ENTITY TYPE.FIELD VALUE"},
      {{"restart"}, "PLUGIN is required"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Result result = holm(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
  EXPECT_THAT(holm({"--version"}).output, testing::MatchesRegex("holm [0-9.]+\n"));
  EXPECT_THAT(holm({"run", "--help"}).output, HasSubstr("--ticks N"));
}

TEST_F(Command, AWrongGameExitsWith1) {
  game_.write("start.json", "{\"entities\": [\n{\"components\": {\"Agee\": {}}}]}");
  for (const char* command : {"build", "run"}) {
    const Result result = holm({command});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors,
                HasSubstr(R"(start.json:2: no component "Agee"; did you mean "Age"?)"));
  }
  const Result result = run_holm(GameFolder(), {"run"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("no game.toml"));
}

TEST_F(Command, RefusesAFileThatItCannotWriteBeforeItBuilds) {
  for (const char* file : {"missing/dump.json", "plugins"}) {
    const Result result = holm({"run", "--dump", game_.path(file)});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("cannot write"), Not(HasSubstr("Building"))));
  }
}

TEST_F(Command, WritesToStreamsAndThroughLinks) {
  game_.write("real.json", "old");
  fs::create_symlink("real.json", game_.path("link.json"));
  const Result result =
      holm({"run", "--ticks", "0", "--report", "/dev/stdout", "--dump", game_.path("link.json")});
  EXPECT_EQ(result.json()["tick"], 0);
  EXPECT_TRUE(fs::is_symlink(game_.path("link.json")));
  EXPECT_EQ(game_.read_json("real.json")["entities"].size(), 2);
}

TEST_F(Command, PassesOnTheSeedAndTheTickRate) {
  game_.use_specimen("{}", std::string("tick_rate = 50\n") + kPatient);
  const auto dice = [&](const std::string& seed) {
    return holm({"run", "--ticks", "3", "--jobs", "1", "--seed", seed, "--dump", "-"})
        .json()["resources"]["specimen.Dice"];
  };
  const Json::Value first = dice("1");
  EXPECT_NEAR(first["dt"].asDouble(), 0.02, 1e-6);
  EXPECT_EQ(dice("1"), first);
  EXPECT_NE(dice("18446744073709551615"), first);
  EXPECT_EQ(holm({"run", "--seconds", "0.1", "--report", "-"}).json()["tick"], 5);
}

TEST_F(Command, ADumpLoadsAgainWithTheSameHash) {
  game_.write("start.json", R"({"entities": [
    {"id": "a", "parent": "b", "components": {"Age": {}, "Sample": {
      "flag": true, "low": -9223372036854775808, "high": 18446744073709551615, "single": "NaN",
      "precise": "-Infinity", "mood": "kSad", "other": "b", "corners": [{"x": 0.1}, {"y": -0.0}],
      "label": "Zoë", "words": ["", "\n"]}}},
    {"id": "b", "components": {"Sample": {"other": "a"}}},
    {"count": 3}]})");
  const Result first =
      holm({"run", "--ticks", "7", "--dump", game_.path("start.json"), "--report", "-"});
  const std::string dump = game_.read("start.json");
  EXPECT_THAT(dump, AllOf(HasSubstr(R"("high": 18446744073709551615, "single": "NaN")"),
                          HasSubstr(R"("label": "unnamed")"), HasSubstr(R"("parent": "1v1")")));
  const Result second =
      holm({"run", "--ticks", "0", "--dump", game_.path("again.json"), "--report", "-"});
  EXPECT_EQ(second.json()["hash"], first.json()["hash"]);
  EXPECT_EQ(game_.read("again.json"), dump);
}

TEST_F(Command, ADumpOfAWorldWithDeadEntitiesLoadsAgain) {
  game_.write("start.json", R"({"entities": [{"id": "gone", "components": {"Doomed": {}}},
    {"parent": "gone"}, {"components": {"Sample": {"other": "gone"}}}]})");
  ASSERT_EQ(holm({"run", "--ticks", "1", "--dump", game_.path("start.json")}).status, 0);
  EXPECT_THAT(game_.read("start.json"), AllOf(HasSubstr("2v1"), HasSubstr(R"("other": null)")));
  EXPECT_EQ(holm({"run", "--ticks", "1", "--report", "-"}).json()["entities"], 1);
}

TEST_F(Command, APluginThatCrashesAtEveryStartIsNamedWithItsLastOutput) {
  // First as it is built, and then, with a good build at hand, as the game starts.
  for (int round = 0; round < 2; ++round) {
    game_.write("crash-at-start", "");
    const Result result = holm({"run", "--ticks", "1", "--report", game_.path("report.json")});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("specimen"), HasSubstr("my last words")));
    EXPECT_FALSE(fs::exists(game_.path("report.json")));
    fs::remove(game_.path("crash-at-start"));
    EXPECT_EQ(holm({"build"}).status, 0);
  }
}

TEST_F(Command, ASkippedRunExitsWith3) {
  game_.write("crash-in-run", "");
  const Result result = holm({"run", "--ticks", "1", "--report", game_.path("report.json")});
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(game_.read_json("report.json")["plugins"]["specimen"]["skipped_runs"], 1);
}

TEST_F(Command, SteersALiveGame) {
  const std::unique_ptr<Holm> run = start();
  EXPECT_THAT(holm({"status"}).output, AllOf(HasSubstr("2 entities"), HasSubstr("running")));
  const Json::Value found = holm({"query", "Age", "specimen.Sample", "--json"}).json()["entities"];
  ASSERT_EQ(found.size(), 1);
  EXPECT_THAT(found[0]["components"].getMemberNames(),
              ElementsAre("specimen.Age", "specimen.Sample"));
  EXPECT_THAT(holm({"query", "Age"}).output, HasSubstr("\n1v1  specimen.Age {\"ticks\": "));
  EXPECT_EQ(holm({"query", "Nothing"}).status, 1);
  EXPECT_EQ(holm({"restart", "nobody"}).status, 1);

  // A newer build neither replaces nor prunes the one that is running.
  game_.add_package("specimen",
                    "run = ['sh', '-c', 'echo newer; exec \"$0\"', '" HOLM_SPECIMEN "']");
  ASSERT_EQ(holm({"build"}).status, 0);
  EXPECT_THAT(game_.list("build/packages/specimen"), SizeIs(2));
  const Json::Value before = specimen();
  const Json::Value after = holm({"restart", "specimen", "--json"}).json();
  EXPECT_NE(after["pid"], before["pid"]);
  EXPECT_EQ(specimen()["restarts"], 1);

  EXPECT_EQ(holm({"stop"}).status, 0);
  expect_files_of_one_tick();
  const Result ending = run->wait();
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.output, IsEmpty());
  ASSERT_EQ(holm({"build"}).status, 0);
  EXPECT_THAT(game_.list("build/packages/specimen"), SizeIs(1));
}

TEST_F(Command, PausesStepsSavesAndResets) {
  const std::unique_ptr<Holm> run = start_paused();
  const Json::Value fresh = status();
  EXPECT_EQ(fresh["paused"], true);
  EXPECT_EQ(holm({"step"}).output, "paused at tick 1\n");
  EXPECT_EQ(holm({"step", "9", "--json"}).json()["tick"], 10);
  const GameFolder elsewhere;
  EXPECT_EQ(holm_in(elsewhere, {"save", "ten.save"}).output, "saved ten.save at tick 10\n");
  EXPECT_EQ(holm_in(elsewhere, {"save", "ten.save/no.save"}).status, 1);
  const Json::Value at_ten = status()["hash"];
  EXPECT_EQ(holm_in(elsewhere, {"run", "--load", "ten.save", "--ticks", "0", "--report", "-"})
                .json()["hash"],
            at_ten);

  EXPECT_EQ(holm({"reset", "--seed", "5"}).status, 0);
  EXPECT_EQ(status()["hash"], fresh["hash"]);
  holm({"step", "10"});
  EXPECT_NE(status()["hash"], at_ten);

  EXPECT_EQ(holm({"speed", "2.5"}).status, 0);
  EXPECT_THAT(holm({"status"}).output, HasSubstr("\npaused, speed 2.5\n"));
  EXPECT_EQ(holm({"resume"}).status, 0);
  EXPECT_TRUE(eventually([&] { return status()["tick"].asInt() > 10; }));
  const Json::Value tick = holm({"pause", "--json"}).json()["tick"];
  EXPECT_EQ(status()["tick"], tick);
}

TEST_F(Command, SetsFieldsAndCallsSystems) {
  game_.use_specimen(kTwoAges, std::string(kPatient) + "[options.specimen]\ngreeting = 'hi'");
  const std::unique_ptr<Holm> run = start_paused();
  EXPECT_EQ(holm({"set", "1v1", "Sample.low", "-5"}).errors, "");
  EXPECT_EQ(holm({"set", "1v1", "specimen.Sample.corners[1]", R"({"y": 2})"}).errors, "");
  EXPECT_EQ(holm({"set", "1v1", "Sample.label", "Zoë Ng"}).errors, "");
  EXPECT_EQ(holm({"set", "Dice.roll", "6"}).errors, "");
  EXPECT_THAT(holm({"query", "Sample", "Dice"}).output,
              AllOf(HasSubstr(R"("low": -5)"), HasSubstr(R"({"x": 0, "y": 2}], "label": "Zoë Ng")"),
                    HasSubstr(R"("roll": 6)")));
  for (const char* lacking : {"0v1", "9v1"}) {
    const Result result = holm({"set", lacking, "Sample.low", "1"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr(lacking));
  }

  EXPECT_EQ(holm({"call", "specimen.greet"}).output, "{\"text\": \"hi, stranger\"}\n");
  EXPECT_EQ(holm({"call", "greet", R"({"name": "Ada"})", "--json"}).json()["answer"]["text"],
            "hi, Ada");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"call", "greet", R"({"years": 200})"}, "specimen.greet refused: nobody is that old"},
      {{"call", "greet", R"({"yaers": 1})"}, R"(did you mean "years"?)"},
      {{"call", "gret"}, R"(did you mean "specimen.greet"?)"},
      {{"call", "specimen.age"}, "is not a manual system"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Result result = holm(arguments);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr(cause));
    EXPECT_THAT(result.output, IsEmpty());
  }
}

TEST_F(Command, SavesRecordsAndTracesInTheUsersFolder) {
  const GameFolder here;
  const auto hash = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"run", "--headless", "--report", "-"});
    const Result result = holm_in(here, flags);
    EXPECT_EQ(result.status, 0) << result.errors;
    return result.json()["hash"];
  };
  const Json::Value whole =
      hash({"--ticks", "8", "--seed", "3", "--record", "r", "--trace", "t.json"});
  EXPECT_THAT(here.read("t.json"), HasSubstr("specimen.age"));
  EXPECT_EQ(hash({"--input", "r"}), whole) << "the recording brings its seed and its end";
  EXPECT_NE(hash({"--ticks", "5", "--seed", "3", "--save", "s"}), whole);
  EXPECT_EQ(hash({"--ticks", "3", "--load", "s", "--save", "s"}), whole);
  EXPECT_EQ(hash({"--ticks", "0", "--load", "s"}), whole);
  EXPECT_THAT(holm_in(here, {"run", "--input", "s"}).errors, HasSubstr("give it to --load"));
  EXPECT_THAT(holm_in(here, {"run", "--load", "none"}).errors, HasSubstr("cannot read none"));
  here.write("script.txt", "\nnonsense");
  EXPECT_THAT(holm_in(here, {"run", "--input", "script.txt"}).errors, HasSubstr("script.txt:2: "));
}

TEST_F(Command, AQueryMayBeLargerThanAUsualMessage) {
  game_.write("start.json", R"({"entities": [{"count": 60000, "components": {"Sample": {}}}]})");
  const std::unique_ptr<Holm> run = start();
  EXPECT_EQ(std::ranges::count(holm({"query", "Sample"}).output, '\n'), 60'000);
}

TEST_F(Command, ASignalEndsTheGameInOrder) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    fs::remove(game_.path("dump.json"));
    const std::unique_ptr<Holm> run = start();
    const int plugin = specimen()["pid"].asInt();
    ::kill(-run->process().pid(), signal);  // To the whole group, as a terminal does.
    EXPECT_EQ(run->wait().status, 0);
    expect_files_of_one_tick();
    EXPECT_FALSE(harness::is_running(plugin));
  }
}

TEST_F(Command, ASecondCtrlCDoesNotWaitForTheTick) {
  game_.write("hang", "");
  Holm run(game_, {"run"});
  ASSERT_TRUE(eventually([&] { return fs::exists(game_.path("hanging")); }));
  EXPECT_TRUE(eventually([&] {
    run.process().signal(SIGINT);
    return run.process().has_ended();
  }));
  const Result result = run.wait();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("ended at once"));
}

TEST_F(Command, AKilledRunTakesItsGameAlongAndLeavesNoRecord) {
  const std::unique_ptr<Holm> run = start();
  const int plugin = specimen()["pid"].asInt();
  run->process().signal(SIGKILL);
  run->wait();
  EXPECT_TRUE(eventually([&] { return !harness::is_running(plugin); }));
  for (const char* command : {"status", "query", "stop"}) {
    const Result result = holm({command});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr("is not running"));
  }
  EXPECT_THAT(game_.list("build/running"), IsEmpty());
}

TEST_F(Command, AsksWhichOfTwoRunsIsMeant) {
  const std::unique_ptr<Holm> first = start();
  const std::unique_ptr<Holm> second = start();
  const std::string pid = std::to_string(first->process().pid());
  const Result unsure = holm({"stop"});
  EXPECT_EQ(unsure.status, 1);
  EXPECT_THAT(unsure.errors, HasSubstr("--pid " + pid));

  EXPECT_EQ(holm({"stop", "--pid", pid}).status, 0);
  EXPECT_EQ(first->wait().status, 0);
  EXPECT_FALSE(second->process().has_ended());
  EXPECT_EQ(holm({"stop"}).status, 0);
  EXPECT_EQ(second->wait().status, 0);
}

}  // namespace
}  // namespace holm::tools
