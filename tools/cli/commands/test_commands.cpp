// `holm test`.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/debug/foreground.hpp"
#include "tools/debug/test_game.hpp"
#include "tools/os/scratch_folder.hpp"

namespace holm::tools {
namespace {

struct TestOptions {
  std::vector<std::string> packages;
  std::vector<std::string> arguments;
};

// Positions in the game's order. With no names, those of the plugins that Holm does not ship.
std::vector<std::size_t> choose(const ReadyGame& game, const std::vector<std::string>& names) {
  std::vector<std::size_t> chosen;
  std::vector<std::string> known;
  for (std::size_t i = 0; i < game.builds.size(); ++i) {
    if (!game.builds[i].has_code()) continue;
    known.push_back(game.builds[i].package);
    if (names.empty() ? game.composition.packages[i].origin.kind != Origin::Kind::kShipped
                      : std::ranges::count(names, known.back()) > 0) {
      chosen.push_back(i);
    }
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    throw Error(
        absl::StrCat("no plugin ", quote(name), "; ", suggest_or_list(name, known, "plugins")));
  }
  return chosen;
}

Exit run_tests(Launch tests, const ReadyGame& game, std::size_t position,
               const Installation& holm) {
  const ScratchFolder scratch;
  const fs::path spec = scratch.path() / "game.pb";
  write_file(spec, test_game(game, position).SerializeAsString());
  tests.environment.push_back("HOLM_KERNEL=" + holm.kernel.string());
  tests.environment.push_back("HOLM_PACKAGE=" + game.builds[position].package);
  tests.environment.push_back("HOLM_TEST_GAME=" + spec.string());
  tests.input = STDIN_FILENO;
  Foreground child(tests);
  const Exit exit = child.wait();
  if (child.was_interrupted()) throw Error("the tests were interrupted");
  return exit;
}

ExitStatus test_packages(const fs::path& folder, const TestOptions& options) {
  const Installation holm = Installation::of_this_program();
  const ReadyGame game = prepare_game(folder, holm, say);
  std::vector<std::string> results;
  bool all_passed = true;
  for (const std::size_t position : choose(game, options.packages)) {
    const std::string& name = game.builds[position].package;
    std::optional<Launch> tests;
    std::string failure;
    try {
      tests = build_tests(game, name, holm, say);
      if (!tests && options.packages.empty()) continue;
      if (!tests) failure = "it has no tests; put them in its tests/ folder";
    } catch (const Error& error) {
      say(error.what());
      failure = "its tests do not build";
    }
    if (tests) {
      say("Testing " + name);
      tests->command.insert(tests->command.end(), options.arguments.begin(),
                            options.arguments.end());
      const Exit exit = run_tests(*tests, game, position, holm);
      if (!exit.ok()) failure = "its tests ended with " + exit.describe();
    }
    all_passed = all_passed && failure.empty();
    results.push_back(
        absl::StrCat(name, failure.empty() ? ": passed" : ": FAILED, ", failure, "\n"));
  }
  if (results.empty()) throw Error("no package has tests; put them in a package's tests/ folder");
  print(absl::StrJoin(results, ""));
  return all_passed ? kFine : kWrongInput;
}

}  // namespace

void declare_test_commands(CommandLine& line) {
  auto& given = line.keep<TestOptions>();
  Command& test = line.add("test", "Build and run packages' unit tests",
                           [&] { return test_packages(line.game(), given); });
  test.words("PACKAGE", given.packages, "Which (default: all that have tests)");
  test.rest(given.arguments, "Arguments after -- go to GoogleTest, cargo test or pytest.");
}

}  // namespace holm::tools
