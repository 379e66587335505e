// Something of every kind that the control client reads or changes.
#include <cstdint>
#include <holm/holm.hpp>

struct Size {
  std::uint8_t width = 0;
  double height = 0;
};
HOLM_STRUCT(Size, width, height);

struct Crate {
  float weight = 0;
  Size size;
  holm::String label;
  holm::List<std::int32_t> stops;
};
HOLM_COMPONENT(Crate, weight, size, label, stops);

struct Fragile {};
HOLM_COMPONENT(Fragile);

struct Stock {
  std::int32_t count = 10;
  float luck = 0;
};
HOLM_RESOURCE(Stock, count, luck);

struct Delivered {
  std::int32_t count = 1;
  holm::String from;
};
HOLM_EVENT(Delivered, count, from);

struct Order {
  std::int32_t count = 1;
};
HOLM_MESSAGE(Order, count);

HOLM_PLUGIN(plugin) {
  plugin.system("soak", {},
                [](holm::Context& ctx, holm::Query<Crate> crates, holm::Resource<Stock> stock) {
                  crates.each([](Crate& crate) { crate.weight += 10; });
                  stock->luck = ctx.rng().unit_float();
                });
  plugin.on<Delivered>("unload", [](const Delivered& delivered, holm::Resource<Stock> stock) {
    stock->count += delivered.count;
  });
  plugin.system("take", {.tick = holm::Manual()},
                [](const Order& order, holm::Context& ctx, holm::Resource<Stock> stock) {
                  if (order.count > stock->count) ctx.refuse("there are too few");
                  return Order{stock->count -= order.count};
                });
}
