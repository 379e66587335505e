#include "tools/debug/test_game.hpp"

namespace holm::tools {
namespace {

// A test fails for what a system does, not because the machine is busy.
constexpr double kDeadlineSeconds = 60;

}  // namespace

v1::GameSpec test_game(const ReadyGame& game, std::size_t position) {
  v1::GameSpec spec = spec_without_plugins(game.file, game.composition);
  spec.set_directory(game.file.folder);
  spec.set_headless(true);
  spec.set_paused(true);
  *spec.mutable_types() = game.spec.types();
  *spec.mutable_scenes() = game.spec.scenes();
  v1::FaultSpec& faults = *spec.mutable_faults();
  faults.set_deadline_seconds(std::max(faults.deadline_seconds(), kDeadlineSeconds));
  faults.set_startup_seconds(std::max(faults.startup_seconds(), kDeadlineSeconds));

  const Package& package = game.composition.packages[position];
  for (std::size_t i = 0; i < game.builds.size(); ++i) {
    const Build& build = game.builds[i];
    if (i != position && !package.needs.contains(i)) {
      spec.add_absent_packages(build.package);
      spec.mutable_types()->MergeFrom(build.declarations.types());  // Scenes may have them.
    } else if (build.has_code()) {
      *spec.add_plugins() = build.plugin;
      for (const v1::System& system : build.declarations.systems()) {
        if (system.trigger() != v1::TRIGGER_FIXED && system.trigger() != v1::TRIGGER_FRAME)
          continue;
        v1::SystemOverride& change = *spec.add_overrides();
        change.set_system(build.package + "." + system.name());
        change.set_disabled(true);
      }
    }
  }
  return spec;
}

}  // namespace holm::tools
