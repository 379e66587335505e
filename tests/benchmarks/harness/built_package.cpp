#include "tests/benchmarks/harness/built_package.hpp"

#include <map>

#include "tests/harness/temporary_folder.hpp"
#include "tools/prepare/ready_game.hpp"

namespace holm::benchmarks {
namespace {

struct Built {
  explicit Built(const std::string& language) {
    const auto holm = tools::Installation::of_this_program();
    std::filesystem::copy(holm.source / "tests/benchmarks/packages" / language,
                          folder.path("bench"), std::filesystem::copy_options::recursive);
    folder.write(
        "game.toml",
        "name = 'bench'\nplugins = ['./bench']\n[faults]\ndeadline = '1m'\nstartup = '1m'\n");
    game = tools::prepare_game(folder.path(), holm, [](const std::string&) {});
  }

  harness::TemporaryFolder folder;
  tools::ReadyGame game;
};

}  // namespace

v1::GameSpec game_of(const std::string& language, const std::string& system, std::size_t bodies) {
  static std::map<std::string, Built> built;
  const tools::ReadyGame& game = built.try_emplace(language, language).first->second.game;
  v1::GameSpec spec = game.spec;
  spec.mutable_plugins(0)->add_environment("BODIES=" + std::to_string(bodies));
  for (const v1::System& other : game.builds.back().declarations.systems()) {
    if (other.trigger() != v1::TRIGGER_FIXED || other.name() == system) continue;
    v1::SystemOverride& change = *spec.add_overrides();
    change.set_system("bench." + other.name());
    change.set_disabled(true);
  }
  return spec;
}

}  // namespace holm::benchmarks
