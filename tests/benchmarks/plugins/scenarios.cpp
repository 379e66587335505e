// Benchmarks that only Holm plays. The package's name chooses the systems.
#include <array>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <holm/holm.hpp>
#include <string>

#include "tests/benchmarks/workloads/rules.hpp"
#include "tests/promises/plugins/archetypes.hpp"

using rules::Position;
using rules::Velocity;

HOLM_COMPONENT(Position, x, y, z);
HOLM_COMPONENT(Velocity, x, y, z);

struct Freight {
  std::array<float, 10> amounts{};
};
HOLM_COMPONENT(Freight, amounts);
static_assert(sizeof(Position) + sizeof(Velocity) + sizeof(Freight) == 64);

struct Label {
  holm::String text;
};
HOLM_COMPONENT(Label, text);

namespace {

// Its only work is to count its runs, which it leaves in a file to show that they took place.
void declare_empty(holm::Plugin& plugin) {
  static long runs = 0;
  std::atexit([] { std::ofstream(std::getenv("RUNS")) << runs; });
  plugin.system("nothing", [] { ++runs; });
}

// With $FILL set, the first tick fills thousands of tables and the second empties them.
void declare_archetypes(holm::Plugin& plugin) {
  plugin.system("empty_all", [fills = std::getenv("FILL") != nullptr](
                                 holm::Context& ctx, holm::Query<archetypes::Cargo> rows,
                                 holm::Commands& commands) {
    if (fills && ctx.tick() == 0) archetypes::spawn_one_of_each(commands);
    rows.each([&](holm::Entity entity, archetypes::Cargo&) { commands.despawn(entity); });
  });
}

// Each run makes a new text for every label, which begins with a number that no other has. Only
// with $STORE set do the texts reach the world.
void declare_labels(holm::Plugin& plugin) {
  const std::size_t count = std::stoul(std::getenv("BODIES"));
  const auto text = [](std::uint64_t number) {
    std::array<char, 24> letters{};
    letters.fill('.');
    std::to_chars(letters.data(), letters.data() + letters.size(), number);
    return holm::String(std::string_view(letters.data(), letters.size()));
  };
  plugin.start([=](holm::Commands& commands) { commands.spawn_batch(count, Label{}); });
  if (std::getenv("STORE") != nullptr) {
    plugin.system("store", [=](holm::Context& ctx, holm::Query<Label> all) {
      all.each(
          [&, number = ctx.tick() * count](Label& label) mutable { label.text = text(number++); });
    });
  } else {
    plugin.system("make", [=](holm::Context& ctx) {
      for (std::size_t n = 0; n < count; ++n) text((ctx.tick() * count) + n);
    });
  }
}

// Entities of 64 bytes. They are random, so that a save gains little from compression.
void declare_cargo(holm::Plugin& plugin) {
  plugin.start([](holm::Context& ctx, holm::Commands& commands) {
    const auto any = [&] { return ctx.rng().between(-1000, 1000); };
    commands.spawn_batch(
        std::stoul(std::getenv("BODIES")),
        [&](std::size_t, Position& position, Velocity& velocity, Freight& freight) {
          position = {any(), any(), any()};
          velocity = {any(), any(), any()};
          for (float& amount : freight.amounts) amount = any();
        });
  });
  plugin.system("spoil", [](holm::Query<Freight> all) {
    all.each([](Freight& freight) { --freight.amounts[0]; });
  });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  if (plugin.name() == "empty") declare_empty(plugin);
  if (plugin.name() == "archetypes") declare_archetypes(plugin);
  if (plugin.name() == "cargo") declare_cargo(plugin);
  if (plugin.name() == "labels") declare_labels(plugin);
}
