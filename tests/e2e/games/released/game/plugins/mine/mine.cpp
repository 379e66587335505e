#include <cstdio>
#include <holm/holm.hpp>

struct Load {
  holm::String ore;
  int weight = 1;
};
HOLM_STRUCT(Load, ore, weight);

struct Cart {
  holm::List<Load> loads;
};
HOLM_COMPONENT(Cart, loads);

struct Dug {
  int weight = 0;
};
HOLM_EVENT(Dug, weight);

enum class Shift : std::uint8_t { day, night };
HOLM_ENUM(Shift, day, night);

struct Ledger {
  Shift shift = Shift::day;
  holm::String foreman;
};
HOLM_STRUCT(Ledger, shift, foreman);

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Commands& commands) { commands.spawn(Cart{}); });
  plugin.start([](holm::Commands& commands) { commands.spawn(Cart{}); });
  plugin.system("dig", [](holm::Context& ctx, holm::Writer<Dug> dug) {
    dug.send({static_cast<int>(ctx.rng().below(100))});
  });
  plugin.on<Dug>("fill", {.tick = holm::Every(0.2)}, [](const Dug& dug, holm::Query<Cart> carts) {
    carts.each([&](Cart& cart) {
      auto loads = cart.loads.to_vector();
      loads.push_back({"iron", dug.weight});
      cart.loads = loads;
    });
  });
  plugin.save([] { return Ledger{Shift::night, "Ann"}; });
  plugin.load([](const Ledger& ledger) {
    std::printf("%s at %s\n", ledger.foreman.str().c_str(),
                ledger.shift == Shift::night ? "night" : "day");
  });
}
