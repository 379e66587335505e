// What the protocol's optional extras could get wrong: batches, written rows and spares.
#include <unistd.h>

#include <fstream>

#include "parts.hpp"

namespace {

using holm::Context;
using holm::Entity;
using Counters = holm::Query<Counter>;

constexpr std::uint32_t kModulus = 1000003;
constexpr int kCrowd = 20;

[[maybe_unused]] const bool kIsStartLogged = [] {
  const char* path = std::getenv("CONFORM_STARTS");
  if (path == nullptr) return false;
  std::ofstream(path, std::ios::app)
      << getpid() << (std::getenv("HOLM_SPARE") == nullptr ? "\n" : " spare\n");
  return true;
}();

std::string at_tick(const char* name, const Context& ctx) {
  return name + ("-" + std::to_string(ctx.tick()));
}

void mix(Counter& counter, std::uint32_t factor, std::uint64_t addend) {
  counter.value =
      static_cast<std::uint32_t>((std::uint64_t{counter.value} * factor + addend) % kModulus);
}

void first(Context& ctx, Counters counters) {
  const auto drawn = ctx.rng().below(100);
  counters.each([&](Counter& counter) { mix(counter, 3, drawn); });
}

void second(Context& ctx, Counters counters, holm::Commands& commands, holm::Writer<Pulse> pulses,
            holm::String greeting) {
  counters.each([&](Counter& counter) {
    mix(counter, 5, ctx.tick());
    if (ctx.tick() == 6) pulses.send({60});
    if (ctx.tick() == 9) counter.made = at_tick("second", ctx);
    if (ctx.tick() == 12 || ctx.tick() == 13) {
      for (int i = 0; i < kCrowd; ++i) counter.other = commands.spawn(Frozen{});
    }
    if (ctx.tick() == 15 && !holm::post(Pulse{150})) std::abort();
    if (ctx.tick() == 18) counter.copied = greeting;
    if (ctx.tick() == 21) commands.spawn(Counter{});
  });
  trip(at_tick("second", ctx).c_str());
  stall(at_tick("stall", ctx).c_str());
}

void third(Context& ctx, Counters counters, holm::Resource<const Bank> bank) {
  counters.each([&](Counter& counter) {
    mix(counter, 7, ctx.tick() + bank->coins + (ctx.alive(counter.other) ? 1 : 0));
    if (ctx.tick() == 9 || ctx.tick() == 18)
      counter.later = counter.later.str() + at_tick("third", ctx);
  });
  trip(at_tick("third", ctx).c_str());
}

void fourth(Counters counters, holm::Reader<Pulse> pulses) {
  std::uint32_t sum = 0;
  for (const Pulse& pulse : pulses) sum += pulse.amount;
  counters.each([&](Counter& counter) { mix(counter, 11, sum); });
}

void poke(const Poke& poke, holm::Query<Tile> tiles) {
  if (poke.way > 5) return;
  ++tiles.get(poke.entity)->value;
  const auto visit = [&](Entity entity, Tile& tile) { tile.value += entity == poke.other ? 1 : 0; };
  if (poke.way == 2 || poke.way == 5) {
    tiles.each(visit);
  } else if (poke.way == 3) {
    tiles.par_each(visit);
  } else if (poke.way == 4) {
    tiles.each_chunk([&](std::span<const Entity> entities, std::span<Tile> rows) {
      for (std::size_t row = 0; row < rows.size(); ++row) visit(entities[row], rows[row]);
    });
  } else {
    ++tiles.get(poke.other)->value;
  }
}

void overwrite(const Poke& poke, holm::Query<Tile, holm::Optional<const Frozen>> tiles) {
  if (poke.way != 6) return;
  for (const Entity entity : {poke.entity, poke.other}) {
    if (const auto found = tiles.get(entity)) ++std::get<0>(*found).value;
  }
}

void poke_untyped(const Poke& poke, holm::UntypedQuery tiles) {
  if (poke.way < 7) return;
  const auto add_one = [](const std::optional<holm::Row>& row) {
    if (row) (*row)[0]["value"].set_number((*row)[0]["value"].as_number() + 1);
  };
  add_one(tiles.get(poke.entity));
  if (poke.way == 7) return add_one(tiles.get(poke.other));
  tiles.each([&](holm::Row row) {
    if (row.entity() == poke.other) add_one(row);
  });
}

}  // namespace

void declare_extras(holm::Plugin& plugin) {
  plugin.system("first", {.stage = "combat"}, first);
  plugin.system(
      "second", {.stage = "combat", .after = {"first"}},
      [greeting = plugin.options<Options>().greeting](
          Context& ctx, Counters counters, holm::Commands& commands, holm::Writer<Pulse> pulses) {
        second(ctx, counters, commands, pulses, greeting);
      });
  plugin.system("third", {.stage = "combat", .after = {"second"}}, third);
  plugin.system("fourth", {.stage = "combat", .after = {"third"}}, fourth);
  plugin.on<Poke>("poke", {.stage = "input"}, poke);
  plugin.on<Poke>("overwrite", {.stage = "input"}, overwrite);
  plugin.on<Poke>("untyped", {.stage = "input", .queries = {holm::Terms().write("conform.Tile")}},
                  poke_untyped);
}
