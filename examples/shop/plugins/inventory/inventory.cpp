// What players carry. This package knows nothing of coins.
#include <cstdint>
#include <cstdio>
#include <deps/input.hpp>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <vector>

using deps::input::Input;
using deps::player::Joined;

struct Options {
  std::uint32_t capacity = 20;  // The weight that a player can carry.
};
HOLM_OPTIONS(Options, capacity);

struct Item {
  holm::String name = {};
  std::uint32_t weight = 1;
};
HOLM_COMPONENT(Item, name, weight);

struct Bag {
  std::uint32_t room = 0;
  holm::List<Item> items = {};
};
HOLM_COMPONENT(Bag, room, items);

struct Litter {
  float seconds_left = 0;
};
HOLM_COMPONENT(Litter, seconds_left);

struct Delivery {
  holm::Entity owner;
  Item item;
};
HOLM_MESSAGE(Delivery, owner, item);

static void put(const Delivery& delivery, holm::Context& ctx, holm::Query<Bag> bags) {
  Bag* bag = bags.get(delivery.owner);
  if (bag == nullptr) ctx.refuse("the owner has no bag");
  if (delivery.item.weight > bag->room) {
    ctx.refuse("the " + delivery.item.name.str() + " does not fit");
  }
  std::vector<Item> items = bag->items.to_vector();
  items.push_back(delivery.item);
  *bag = {bag->room - delivery.item.weight, items};
}

static void drop(holm::Context& ctx, holm::Query<const Input, Bag> players,
                 holm::Commands& commands) {
  const auto player = players.get(ctx.player());
  if (!player) return;
  const auto [input, bag] = *player;
  if (!input.actions["drop"].pressed || bag.items.empty()) return;
  const Item item = bag.items.back();
  bag = {bag.room + item.weight, bag.items.view().first(bag.items.size() - 1)};
  commands.spawn_scene("litter", item);
  std::printf("the %s is dropped\n", item.name.str().c_str());
}

static void sweep(holm::Context& ctx, holm::Query<Litter> all, holm::Commands& commands) {
  all.each([&](holm::Entity entity, Litter& litter) {
    litter.seconds_left -= ctx.dt();
    if (litter.seconds_left <= 0) commands.despawn(entity);
  });
}

HOLM_PLUGIN(plugin) {
  const std::uint32_t capacity = plugin.options<Options>().capacity;
  plugin.on<Joined>("equip", [capacity](const Joined& joined, holm::Commands& commands) {
    commands.add(joined.entity, Bag{capacity});
  });
  plugin.system("put", {.tick = holm::Manual()}, put);
  plugin.system("drop", {.per_player = true}, drop);
  plugin.system("sweep", {.tick = holm::Every(1), .stage = "cleanup"}, sweep);
}
