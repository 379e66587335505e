// Awkward structural changes. $SCENARIO chooses one.
#include <array>
#include <bit>
#include <cstring>
#include <holm/holm.hpp>
#include <limits>
#include <vector>

#include "tests/promises/plugins/archetypes.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace {

using holm::Commands;
using holm::Context;
using holm::Entity;
using holm::Query;
using holm::promises::setting;

struct Number {
  std::uint64_t value = 0;
};
HOLM_COMPONENT(Number, value);

struct Extra {
  std::uint64_t value = 0;
};
HOLM_COMPONENT(Extra, value);

struct Visited {
  holm::List<std::uint64_t> numbers;
};
HOLM_RESOURCE(Visited, numbers);

struct Padded {
  std::uint8_t small = 0;
  double large = 0;
  float odd = 0;
};
HOLM_COMPONENT(Padded, small, large, odd);

holm::Batch spawn_numbered(Commands& commands, std::size_t count) {
  return commands.spawn_batch(count, [](std::size_t index, Number& one) { one.value = index; });
}

// In the first tick $FIRST and then $SECOND, each "despawn" or "add", act on the number 1. Both see
// it alive: the second knows it from a resource, whatever the plan.
void declare_contest(holm::Plugin& plugin) {
  plugin.start([](Commands& commands, holm::Resource<Visited> target) {
    target->numbers = {spawn_numbered(commands, 3)[1].id()};
  });
  for (const char* turn : {"FIRST", "SECOND"}) {
    plugin.system(turn,
                  [despawns = setting(turn) == "despawn"](
                      Context& ctx, holm::Resource<const Visited> target, Commands& commands) {
                    if (ctx.tick() > 0) return;
                    const Entity entity(target->numbers[0]);
                    despawns ? commands.despawn(entity) : commands.add(entity, Extra{5});
                  });
  }
}

// Each tenth row despawns itself and both its neighbours, and spawns a row that matches the query.
void declare_cull(holm::Plugin& plugin) {
  plugin.start([](Commands& commands) { spawn_numbered(commands, setting("ROWS", 0)); });
  plugin.system("cull", [](Query<const Number> rows, holm::Resource<Visited> visited,
                           Commands& commands) {
    std::vector<Entity> by_number(rows.count());
    rows.each([&](Entity entity, const Number& number) { by_number.at(number.value) = entity; });
    std::vector<std::uint64_t> numbers;
    rows.each([&](const Number& number) {
      numbers.push_back(number.value);
      if (number.value % 10 != 1) return;
      for (const int step : {-1, 0, 1}) commands.despawn(by_number.at(number.value + step));
      commands.spawn(Number{by_number.size() + number.value});
    });
    visited->numbers = numbers;
  });
}

// Each number is the child of the one before. The first tick tries two cycles; the second despawns
// the number 2.
void declare_chain(holm::Plugin& plugin) {
  plugin.start([](Commands& commands) {
    const holm::Batch chain = spawn_numbered(commands, setting("ROWS", 0));
    for (std::size_t i = 1; i < chain.size(); ++i) commands.set_parent(chain[i], chain[i - 1]);
  });
  plugin.system("tangle", [](Context& ctx, Query<const Number> rows, Commands& commands) {
    std::vector<Entity> chain(rows.count());
    rows.each([&](Entity entity, const Number& number) { chain.at(number.value) = entity; });
    if (ctx.tick() == 0) {
      commands.set_parent(chain[1], chain[1]);
      commands.set_parent(chain.front(), chain.back());
    }
    if (ctx.tick() == 1) commands.despawn(chain[2]);
  });
}

void declare_archetypes(holm::Plugin& plugin) {
  plugin.system("churn", [](Query<archetypes::Cargo> rows, Commands& commands) {
    const std::string action = holm::promises::trap("churn");
    if (action == "fill") archetypes::spawn_one_of_each(commands);
    rows.each([&](Entity entity, archetypes::Cargo& cargo) {
      ++cargo.words[0];
      if (action == "empty") commands.despawn(entity);
    });
  });
}

// Writes, in place, padding of $PADDING bytes, a NaN with the payload $PAYLOAD, and $SMALL.
void declare_padding(holm::Plugin& plugin) {
  plugin.start([](Commands& commands) { commands.spawn(Padded{}); });
  plugin.system("pad", [](Query<Padded> rows) {
    rows.each([](Padded& padded) {
      std::memset(static_cast<void*>(&padded), static_cast<int>(setting("PADDING", 0)),
                  sizeof padded);
      padded.small = setting("SMALL", 1);
      padded.large = std::numeric_limits<double>::infinity();
      padded.odd =
          std::bit_cast<float>(static_cast<std::uint32_t>(0x7fc00000 | setting("PAYLOAD", 0)));
    });
  });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const std::string scenario = setting("SCENARIO");
  if (scenario == "contest") declare_contest(plugin);
  if (scenario == "cull") declare_cull(plugin);
  if (scenario == "chain") declare_chain(plugin);
  if (scenario == "archetypes") declare_archetypes(plugin);
  if (scenario == "padding") declare_padding(plugin);
}
