// A game of the plugins in plugins/, and the test's side of their traps; see plugins/trap.hpp.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tests/harness/game_spec.hpp"
#include "tests/harness/kernel.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::promises {

/// A place in a plugin, as "package.point", in one tick or in all.
struct Point {
  std::string name;
  std::optional<std::uint64_t> tick = {};
};

class RiggedGame {
 public:
  static constexpr int kAlways = 1'000'000'000;

  /// A package's name says which executable plays it. `environment` is for all of them. The
  /// spec's paths are relative to `folder`.
  explicit RiggedGame(const std::vector<std::string>& packages,
                      const std::vector<std::string>& environment = {});

  [[nodiscard]] harness::Ending play(std::uint64_t ticks) const {
    return harness::play(spec, ticks);
  }

  /// For a game that the test watches: it ticks in real time, and leaves the processors free.
  [[nodiscard]] const v1::GameSpec& paced();

  v1::PluginSpec& plugin(const std::string& package);

  /// Starts the package through `sh -c script`, in which "$0" is its executable.
  void wrap(const std::string& package, const std::string& script);

  /// The first `times` visits take the action. It may be set while the game runs.
  void set_trap(const Point& point, const std::string& action, int times = 1) const;
  void clear_trap(const Point& point) const;

  /// The process of each visit to a trap.
  [[nodiscard]] std::vector<pid_t> visits(const Point& point) const;
  /// Each process of the package that has got as far as running its own code.
  [[nodiscard]] std::vector<pid_t> launches(const std::string& package) const;

  harness::TemporaryFolder folder;
  v1::GameSpec spec = harness::default_game();
};

/// Meters out the ticks of a game that has the package `gate`, which waits in the first wave.
class Gate {
 public:
  explicit Gate(RiggedGame& game);
  ~Gate();
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  void allow(std::size_t ticks) const;
  /// Whether every allowed tick has begun, and so all but the last have ended.
  [[nodiscard]] bool is_used_up() const;

 private:
  int pipe_ = -1;
};

}  // namespace holm::promises
