// Sells items for coins, and owns neither: a purchase is a transaction across two other packages.
#include <cstdint>
#include <cstdio>
#include <deps/input.hpp>
#include <deps/inventory.hpp>
#include <deps/player.hpp>
#include <deps/wallet.hpp>
#include <holm/holm.hpp>

using deps::input::Input;
using deps::inventory::Item;
using deps::player::Joined;
using deps::player::Player;

struct Ware {
  std::uint32_t shelf = 0;  // From 0, with no gaps.
  std::uint32_t price = 1;
};
HOLM_COMPONENT(Ware, shelf, price);

struct Customer {
  std::uint32_t shelf = 0;
};
HOLM_COMPONENT(Customer, shelf);

struct Sale {
  std::uint32_t shelf = 0;
};
HOLM_RESOURCE(Sale, shelf);

struct Inquiry {
  holm::Entity ware;
};
HOLM_MESSAGE(Inquiry, ware);

struct Quote {
  std::uint32_t coins = 0;
};
HOLM_MESSAGE(Quote, coins);

using Price = holm::Call<"price", Inquiry, Quote>;

static Quote price(const Inquiry& inquiry, holm::Context& ctx, holm::Query<const Ware> wares,
                   holm::Resource<const Sale> sale) {
  const Ware* ware = wares.get(inquiry.ware);
  if (ware == nullptr) ctx.refuse("that is not for sale");
  return {ware->shelf == sale->shelf ? ware->price / 2 : ware->price};
}

static void move_sale(holm::Query<const Ware> wares, holm::Resource<Sale> sale) {
  if (++sale->shelf >= wares.count()) sale->shelf = 0;
}

static void browse(holm::Context& ctx, holm::Query<const Input, Customer> players,
                   holm::Query<const Ware> wares) {
  const auto player = players.get(ctx.player());
  if (!player || wares.empty()) return;
  const auto [input, customer] = *player;
  customer.shelf = (customer.shelf + input.actions["browse"].pressed) % wares.count();
}

static void buy(holm::Context& ctx, holm::Query<const Player, const Input, const Customer> players,
                holm::Query<const Ware, const Item> wares, holm::Ask<Price> ask_price,
                holm::Commands& commands) {
  const auto found = players.get(ctx.player());
  if (!found) return;
  const auto [player, input, customer] = *found;
  if (!input.actions["buy"].pressed) return;

  wares.each([&](holm::Entity entity, const Ware& ware, const Item& item) {
    if (ware.shelf != customer.shelf) return;
    const auto quote = ask_price({entity});
    if (!quote) return;
    std::printf("%s offers %u coins for the %s\n", player.name.str().c_str(), quote->coins,
                item.name.str().c_str());
    // If the bag refuses the item, the payment is undone.
    commands.transact(deps::wallet::pay({ctx.player(), quote->coins}),
                      deps::inventory::put({ctx.player(), item}));
  });
}

static void announce(const holm::TransactionOutcome& outcome) {
  if (outcome.caller != "shop.buy") return;
  std::printf("%s%s\n", outcome.committed() ? "sold" : "no sale: ", outcome.reason.str().c_str());
}

HOLM_PLUGIN(plugin) {
  plugin.on<Joined>("welcome", [](const Joined& joined, holm::Commands& commands) {
    commands.add(joined.entity, Customer{});
  });
  plugin.manual<Price>(price);
  plugin.system("move_sale", {.tick = holm::Every(2)}, move_sale);
  plugin.system("browse", {.per_player = true}, browse);
  plugin.system("buy", {.per_player = true}, buy);
  plugin.on<holm::TransactionOutcome>("announce", announce);
}
