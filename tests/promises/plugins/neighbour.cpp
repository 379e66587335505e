// The packages that stand beside `tally`. The package's name chooses the systems.

#include <chrono>
#include <cstdlib>
#include <holm/holm.hpp>
#include <thread>

#include "tests/promises/plugins/tally_types.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace tally {

// What a generated <deps/tally.hpp> says.
HOLM_DETAIL_IMPORT(kComponent, "tally.Count", Count, value);
HOLM_DETAIL_IMPORT(kComponent, "tally.Frozen", Frozen);

HOLM_RESOURCE(Notes, runs, sum);

}  // namespace tally

namespace {

using holm::promises::announce;
using holm::promises::await;
using holm::promises::trap;
using tally::Count;

using Reading = holm::Query<const Count, holm::Without<tally::Frozen>>;
using Writing = holm::Query<Count, holm::Without<tally::Frozen>>;
using Notes = holm::Resource<tally::Notes>;

void beat(holm::Context& ctx, Notes notes) {
  ++notes->runs;
  trap("beat", ctx.tick());
}

// Sums the counts. It can be told to write to them, or to read while a scribbler writes.
void sum(holm::Context& ctx, Reading counts, Notes notes) {
  ++notes->runs;
  const std::string action = trap("read", ctx.tick());
  if (action == "meet") await("scribbled");
  counts.each([&](const Count& count) {
    if (action == "write") const_cast<Count&>(count).value = 0;
    notes->sum += count.value;
  });
  if (action == "meet") announce("seen");
}

// Adds 1000 to each count.
void boost(holm::Context& ctx, Writing counts) {
  const bool meets = trap("begin", ctx.tick()) == "meet";
  if (meets) await("scribbled");
  std::size_t done = 0;
  counts.each([&](Count& count) {
    if (done++ == counts.count() / 2) trap("boost", ctx.tick());
    count.value += 1000;
  });
  if (meets) announce("seen");
}

// `keep` declares the counts and leaves a pointer behind, which `scribble` misuses.
void declare_scribbler(holm::Plugin& plugin) {
  static Count* kept = nullptr;
  plugin.system("keep", {.stage = "input"},
                [](Writing counts) { counts.each([](Count& count) { kept = &count; }); });
  plugin.system("scribble", {.stage = "combat"}, [](holm::Context& ctx, Notes notes) {
    ++notes->runs;
    const std::string action = trap("scribble", ctx.tick());
    if (action.empty() || kept == nullptr) return;
    kept->value += 123456;
    if (action == "get_away_with_it") return;
    announce("scribbled");
    await("seen");
    // Most often the other run's answer now reaches the kernel before this death.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    std::abort();
  });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  if (plugin.name() == "bystander") plugin.system("beat", {.stage = "movement"}, beat);
  if (plugin.name() == "reader") plugin.system("read", {.stage = "combat"}, sum);
  if (plugin.name() == "booster") plugin.system("boost", {.stage = "combat"}, boost);
  if (plugin.name() == "scribbler") declare_scribbler(plugin);
}
