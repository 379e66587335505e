// The other plugins of the benchmarks. The package's name chooses the systems.
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <holm/holm.hpp>
#include <string>

#include "tests/benchmarks/plugins/bodies.hpp"
#include "tests/promises/plugins/archetypes.hpp"

using bodies::Position;
using bodies::Velocity;

HOLM_COMPONENT(Position, x, y, z);
HOLM_COMPONENT(Velocity, x, y, z);

struct Freight {
  std::array<float, 10> amounts{};
};
HOLM_COMPONENT(Freight, amounts);
static_assert(sizeof(Position) + sizeof(Velocity) + sizeof(Freight) == 64);

namespace {

std::string in_folder(const char* name) { return std::getenv("FOLDER") + std::string("/") + name; }

// Its only work is to count its runs, which it leaves in a file to show that they took place.
void declare_empty(holm::Plugin& plugin) {
  static long runs = 0;
  std::atexit([] { std::ofstream(in_folder("runs")) << runs; });
  plugin.system("nothing", [] { ++runs; });
}

// With $CHURN set, the first tick fills thousands of tables and the second empties them.
void declare_archetypes(holm::Plugin& plugin) {
  plugin.system("churn", [churns = std::getenv("CHURN") != nullptr](
                             holm::Context& ctx, holm::Query<archetypes::Cargo> rows,
                             holm::Commands& commands) {
    if (churns && ctx.tick() == 0) archetypes::spawn_one_of_each(commands);
    rows.each([&](holm::Entity entity, archetypes::Cargo&) { commands.despawn(entity); });
  });
}

// If it finds the file "doom", it notes the time and is killed, with the whole column written.
void declare_fragile(holm::Plugin& plugin) {
  plugin.start([](holm::Commands& commands) {
    commands.spawn_batch(std::stoul(std::getenv("BODIES")),
                         [](std::size_t index, Position&, Velocity& velocity) {
                           velocity = bodies::velocity_of(index);
                         });
  });
  plugin.system("move", [](holm::Context& ctx, holm::Query<Position, const Velocity> all) {
    all.each([dt = ctx.dt()](Position& position, const Velocity& velocity) {
      bodies::advance(position, velocity, dt);
    });
    if (std::remove(in_folder("doom").c_str()) != 0) return;
    std::ofstream(in_folder("death"))
        << std::chrono::steady_clock::now().time_since_epoch().count();
    std::raise(SIGKILL);
  });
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
  if (plugin.name() == "fragile") declare_fragile(plugin);
}
