// Packages whose systems are drawn at random from $SEED, over types that they all share. With
// $ALONE set, each system may ask one that does nothing, which keeps it out of every batch.
#include <holm/holm.hpp>
#include <random>

#include "tests/promises/plugins/trap.hpp"

template <int N>
struct Cell {
  std::uint64_t value = 0;
};
using A = Cell<0>;
using B = Cell<1>;
using C = Cell<2>;
using D = Cell<3>;
struct Name {
  holm::String text;
};
struct Switch {
  bool is_on = false;
};
struct Ping {
  std::uint64_t value = 0;
  holm::String text;
};

#ifdef FIRST
#define SHARED(role, T, ...) HOLM_DETAIL_IMPORT(role, #T, T, __VA_ARGS__)
#else
#define SHARED(role, T, ...) HOLM_DETAIL_IMPORT(role, "mixer0." #T, T, __VA_ARGS__)
#endif
SHARED(kComponent, A, value);
SHARED(kComponent, B, value);
SHARED(kComponent, C, value);
SHARED(kComponent, D, value);
SHARED(kComponent, Name, text);
SHARED(kResource, Switch, is_on);
SHARED(kEvent, Ping, value, text);

namespace {

using holm::Context;
using holm::Query;
using holm::promises::setting;

// The order of two such steps shows in the result.
void stir(std::uint64_t& value, std::uint64_t with) { value = (value * 31) + with + 1; }

bool now_and_then(Context& ctx) { return ctx.rng().between(0, 1) < 0.2; }

template <class Own, class Other>
void declare(holm::Plugin& plugin, const std::string& name, holm::SystemOptions options,
             std::size_t kind) {
  switch (kind) {
    case 0:
      return plugin.system(name, options, [](Query<Own, const Other> all) {
        all.each([](Own& own, const Other& other) { stir(own.value, other.value); });
      });
    case 1:
      return plugin.system(name, options, [](Query<Own, holm::Changed<Other>> all) {
        all.each([](Own& own) { stir(own.value, 7); });
      });
    case 2:
      return plugin.system(
          name, options, [](Context& ctx, Query<const Own> all, holm::Writer<Ping> pings) {
            if (now_and_then(ctx))
              all.each([&](const Own& own) { pings.send({own.value, std::to_string(own.value)}); });
          });
    case 3:
      return plugin.on<Ping>(name, options, [](const Ping& ping, Query<Own> all) {
        all.each([&](Own& own) { stir(own.value, ping.value + ping.text.size()); });
      });
    case 4:
      return plugin.system(name, options,
                           [](Context& ctx, Query<const Own> all, holm::Commands& commands) {
                             if (!now_and_then(ctx)) return;
                             all.each([&](holm::Entity entity, const Own& own) {
                               if (own.value % 5 == 0) commands.despawn(entity);
                             });
                             commands.spawn(Own{ctx.tick()}, Other{all.count()}, Name{});
                           });
    case 5:
      return plugin.system(name, options, [](Context& ctx, holm::Resource<Switch> state) {
        state->is_on ^= now_and_then(ctx);
      });
    case 6:
      return plugin.system(name, options, [](Context& ctx, Query<Name, Own> all) {
        const bool renames = now_and_then(ctx);
        all.each([&](Name& label, Own& own) {
          stir(own.value, label.text.size());
          if (renames) label.text = std::to_string(own.value % 1000);
        });
      });
    default:
      return plugin.system(name, options, [name](Context& ctx, Query<Own> all) {
        // Some changes undo others, which only a mark for each run tells from none.
        all.each([](Own& own) { own.value ^= 1U; });
        holm::promises::trap("flip", ctx.tick());
      });
  }
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const auto number = static_cast<std::uint64_t>(plugin.name().back() - '0');
  std::mt19937_64 random((setting("SEED", 0) * 10) + number);
  if (number == 0) {
    plugin.start([](holm::Commands& commands) {
      for (std::uint64_t n = 0; n < 20; ++n) commands.spawn(A{n}, B{2 * n}, C{3 * n}, D{}, Name{});
    });
  }
  plugin.system("nothing", {.tick = holm::Manual()}, [] {});

  constexpr std::array kStages{"input", "movement", "combat", "ai", "activities", "cleanup"};
  constexpr std::array kDeclarers{declare<A, B>, declare<B, C>, declare<C, D>, declare<D, A>};
  for (int nth = 0; nth < 9; ++nth) {
    holm::SystemOptions options{.stage = kStages[random() % kStages.size()]};
    if (random() % 6 == 0) options.when = {holm::Is(&Switch::is_on, true)};
    if (random() % 6 == 0) options.tick = holm::Fixed(20);
    if (!setting("ALONE").empty()) options.asks = {{"nothing"}};
    // Most keep to their own package's type, or few runs could go ahead of the other packages'.
    const std::size_t type = random() % 4 == 0 ? random() % kDeclarers.size() : number;
    kDeclarers[type](plugin, "s" + std::to_string(nth), options, random() % 14);
  }
}
