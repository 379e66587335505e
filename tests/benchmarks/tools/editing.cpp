// The `holm` command as a user runs it, on what `holm new` makes.
#include <csignal>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/command.hpp"
#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/harness/control.hpp"
#include "tests/harness/process.hpp"
#include "tests/harness/snapshot.hpp"
#include "tests/harness/temporary_folder.hpp"
#include "tests/harness/waiting.hpp"

namespace holm::benchmarks {
namespace {

struct Walker {
  float distance, speed;
};

/// Each edit makes the system set the walker's distance to another number.
double time_edits(const std::string& language, const std::string& file) {
  constexpr int kEdits = 5;
  const harness::TemporaryFolder game;
  game.write("game.toml", "name = 'edited'\nplugins = ['plugins/*']\n");
  holm(game, {"new", "--plugin", "walk", "--lang", language});
  holm(game, {"build"});
  const std::string path = "plugins/walk/" + file;
  const std::string source = game.read(path);

  const harness::TemporaryFolder logs;
  harness::Process run({.command = {holm_program(), "-C", game.path(), "run", "--watch"},
                        .output = logs.path("log"),
                        .errors = logs.path("log")});
  const auto await = [&](const std::function<bool()>& condition) {
    const bool met = harness::eventually([&] { return run.has_ended() || condition(); });
    require(met && !run.has_ended(), "the edit did not take effect: " + logs.read("log"));
  };
  const std::string record = absl::StrCat("build/running/", run.pid());
  await([&] { return game.has(record); });
  harness::Control control(game.read(record));
  const auto distance = [&] {
    return harness::values<Walker>(control.query({"walk.Walker"}), "walk.Walker").at(0).distance;
  };

  std::vector<double> samples;
  for (int edit = 1; edit <= kEdits; ++edit) {
    const std::uint64_t settled = control.status().tick() + 30;
    await([&] { return control.status().tick() >= settled; });
    const std::string edited =
        absl::StrReplaceAll(source, {{" += ", absl::StrCat(" = -", edit, ".0 + 0.0 * ")}});
    samples.push_back(seconds_of([&] {
      game.write(path, edited);
      await([&] { return distance() == static_cast<float>(-edit); });
    }));
  }
  run.signal(SIGTERM);
  require(run.wait() == 0, "the game did not end well: " + logs.read("log"));
  return median(samples);
}

}  // namespace

void time_install(Report& report) {
  constexpr int kInstalls = 21;
  const harness::TemporaryFolder game;
  game.write("game.toml", "name = 'unchanged'\nplugins = ['input', 'plugins/*']\n");
  for (const std::string language : {"cpp", "rust", "python"}) {
    holm(game, {"new", "--plugin", "in-" + language, "--lang", language});
  }
  const auto builds = [&] { return holm(game, {"install"}).find("Building") != std::string::npos; };
  require(builds(), "the first install built nothing");
  const std::string lock = game.read("holm.lock");
  const auto install = [&] { require(!builds(), "an unchanged package was built"); };
  const double seconds = medians_of({timed(install)}, {kInstalls, 1}).front();
  require(!lock.empty() && game.read("holm.lock") == lock, "the lock changed");
  report.add({"Installing an unchanged game", seconds, {}, 0.1});
}

void time_editing(Report& report) {
  ::setenv("CCACHE_DISABLE", "1", 1);
  const std::string name = "From saving a file to running it, ";
  report.add({name + "C++", time_edits("cpp", "walk.cpp"), {}, 3});
  report.add({name + "Rust", time_edits("rust", "src/main.rs"), {}, 3});
  report.add({name + "Python", time_edits("python", "plugin.py"), {}, 0.5});
}

}  // namespace holm::benchmarks
