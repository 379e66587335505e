// Four systems in four stages, which go in one batch, and one that writes a large column by id.
#include <holm/holm.hpp>
#include <thread>

#include "tests/promises/plugins/trap.hpp"

struct Laps {
  std::array<std::uint64_t, 4> runs{};
};
struct Score {
  std::uint64_t value = 0;
  holm::String note;
};
struct Picks {
  holm::List<holm::Entity> entities;
};
struct Changes {
  std::uint64_t count = 0;
};
HOLM_RESOURCE(Laps, runs);
HOLM_COMPONENT(Score, value, note);
HOLM_RESOURCE(Picks, entities);
HOLM_RESOURCE(Changes, count);

namespace {

using holm::promises::trap;

void declare_relay(holm::Plugin& plugin) {
  std::size_t leg = 0;
  for (const char* stage : {"input", "movement", "combat", "ai"}) {
    plugin.system(stage, {.stage = stage},
                  [stage, leg = leg++](holm::Context& ctx, holm::Resource<Laps> laps) {
                    ++laps->runs[leg];
                    if (trap(stage, ctx.tick()) == "dawdle")
                      std::this_thread::sleep_for(std::chrono::milliseconds(700));
                  });
  }
}

void declare_scorer(holm::Plugin& plugin) {
  plugin.start([](holm::Commands& commands, holm::Resource<Picks> picks) {
    const holm::Batch all = commands.spawn_batch(100'000, Score{});
    std::vector<holm::Entity> some;
    for (std::size_t n = 0; n < 100'000; n += 1000) some.push_back(all[n]);
    picks->entities = some;
  });
  plugin.system(
      "score", {.stage = "movement"},
      [](holm::Context& ctx, holm::Query<Score> scores, holm::Resource<const Picks> picks) {
        const std::string action = trap("pick", ctx.tick());
        const auto score_all = [&] {
          for (const holm::Entity entity : picks->entities) {
            Score* const score = scores.get(entity);
            score->note = std::to_string(++score->value);
            if (action == "overrun") ++score[1].value;
          }
        };
        action == "use_a_thread" ? std::thread([&] {
                                     for (const holm::Entity entity : picks->entities)
                                       ++scores.get(entity)->value;
                                   }).join()
                                 : score_all();
        trap("score", ctx.tick());
      });
  plugin.system("watch", {.stage = "ai"},
                [](holm::Query<holm::Changed<Score>> changed, holm::Resource<Changes> changes) {
                  changes->count += changed.count();
                });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  if (plugin.name() == "relay") declare_relay(plugin);
  if (plugin.name() == "scorer") declare_scorer(plugin);
}
