#include "plugin_status.hpp"

#include <chrono>
#include <future>
#include <holm/holm.hpp>
#include <thread>

namespace {

using Fetched = holm::Answer<holm::GameStatus>;

Plugins plugins_from(const holm::GameStatus& now, const holm::GameStatus& before,
                     const Plugins& shown) {
  std::vector<PluginRow> rows;
  for (const holm::PluginStatus& plugin : now.plugins) {
    PluginRow& row =
        rows.emplace_back(PluginRow{plugin.name, plugin.language, plugin.state, plugin.restarts});
    const auto earlier = std::ranges::find(before.plugins, plugin.name, &holm::PluginStatus::name);
    const bool has_earlier = earlier != before.plugins.end();
    const double seconds = plugin.run_seconds - (has_earlier ? earlier->run_seconds : 0);
    row.ms_per_tick = now.tick > before.tick ? 1000 * seconds / (now.tick - before.tick)
                                             : shown.all[plugin.name].ms_per_tick;
  }
  return {rows, now.entities};
}

}  // namespace

void poll_plugin_status(Plugins& plugins) {
  using Clock = std::chrono::steady_clock;
  static std::future<Fetched> pending;
  static holm::GameStatus before;
  static Clock::time_point asked;
  if (pending.valid() && pending.wait_for(Clock::duration(0)) == std::future_status::ready) {
    if (const Fetched now = pending.get()) {
      plugins = plugins_from(*now, before, plugins);
      before = *now;
    }
  }
  if (pending.valid() || Clock::now() - asked < std::chrono::milliseconds(500)) return;
  asked = Clock::now();
  std::packaged_task<Fetched()> fetch(holm::game_status);
  pending = fetch.get_future();
  std::thread(std::move(fetch)).detach();
}
