// It writes nothing that is saved or hashed, so a game takes the same course whatever it kills.
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <deps/input.hpp>
#include <holm/holm.hpp>
#include <random>
#include <thread>

struct Options {
  /// The window would close and open again, which is hard on the player.
  holm::List<holm::String> spare = {"renderer"};
};
HOLM_OPTIONS(Options, spare);

struct Killed {
  holm::String plugin = {};
  holm::String language = {};
  float seconds = 4;  ///< For which the news is still shown.
};
HOLM_EVENT(Killed, plugin, language, seconds);
HOLM_TRANSIENT(Killed);

struct Obituaries {
  holm::List<Killed> all = {};
};
HOLM_RESOURCE(Obituaries, all);
HOLM_TRANSIENT(Obituaries);

namespace {

void kill_one(const Options& options) {
  const auto status = holm::game_status();
  if (!status) return;
  auto plugins = status->plugins;
  std::erase_if(plugins, [&](const auto& plugin) {
    return plugin.pid <= 0 || plugin.name == "mayhem" ||
           std::ranges::find(options.spare, plugin.name) != options.spare.end();
  });
  if (plugins.empty()) return;
  const auto& target = plugins[std::random_device()() % plugins.size()];
  std::printf("kill -9 %d, which is %s\n", target.pid, target.name.c_str());
  if (kill(target.pid, SIGKILL) == 0) holm::post(Killed{target.name, target.language});
}

void announce(holm::Context& ctx, holm::Reader<Killed> killed, holm::Resource<Obituaries> news) {
  std::vector<Killed> all = news->all.to_vector();
  all.insert(all.end(), killed.begin(), killed.end());
  for (Killed& each : all) each.seconds -= ctx.dt();
  std::erase_if(all, [](const Killed& each) { return each.seconds <= 0; });
  news->all = all;
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.system("announce", {.tick = holm::Frame()}, announce);
  plugin.system(
      "listen", {.tick = holm::Frame()},
      [options = plugin.options<Options>()](holm::Resource<const deps::input::FrameInput> input) {
        for (const auto& player : input->players) {
          if (player.actions["mayhem"].pressed > 0) std::thread(kill_one, options).detach();
        }
      });
}
