#include <algorithm>
#include <deps/content.hpp>
#include <deps/land.hpp>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <string>

namespace content = deps::content;
using content::Items;
using deps::land::Tell;

struct Purse {
  std::int64_t coins = 0;
};
HOLM_COMPONENT(Purse, coins);
HOLM_ATTRIBUTE(Purse, "replicated", "owner");

struct Stack {
  holm::String id;
  holm::String name;
  std::int64_t count = 0;
};
HOLM_STRUCT(Stack, id, name, count);

struct Bag {
  holm::List<Stack> stacks = {};
};
HOLM_COMPONENT(Bag, stacks);
HOLM_ATTRIBUTE(Bag, "replicated", "owner");

namespace {

std::int64_t count_in(const Bag* bag, const holm::String& item) {
  const Stack* stack = bag != nullptr ? bag->stacks.find_id(item) : nullptr;
  return stack != nullptr ? stack->count : 0;
}

std::string signed_text(std::int64_t number) {
  return std::string(number > 0 ? "+" : "").append(std::to_string(number)).append(" ");
}

/// The handler of an effect that adds items, or with a `sign` of -1, takes them.
template <class Effect>
auto moving_items(int sign) {
  return [sign](const Effect& effect, holm::Context& ctx, holm::Query<Bag> bags,
                holm::Resource<const Items> items, holm::Writer<Tell> tell) {
    Bag* bag = bags.get(effect.player);
    const content::ItemsRecord& item = items->records[effect.item.index];
    const std::int64_t more = sign * effect.count;
    if (bag == nullptr || count_in(bag, item.id) + more < 0)
      ctx.refuse("There is not enough " + item.name.str() + ".");
    std::vector<Stack> stacks = bag->stacks.to_vector();
    if (count_in(bag, item.id) == 0) stacks.push_back({item.id, item.name});
    std::ranges::find(stacks, item.id, &Stack::id)->count += more;
    std::erase_if(stacks, [](const Stack& stack) { return stack.count == 0; });
    bag->stacks = stacks;
    tell.send({effect.player, signed_text(more) + item.name.str()});
  };
}

template <class Effect>
auto moving_coins(int sign) {
  return [sign](const Effect& effect, holm::Context& ctx, holm::Query<Purse> purses,
                holm::Writer<Tell> tell) {
    Purse* purse = purses.get(effect.player);
    const std::int64_t more = sign * effect.coins;
    if (purse == nullptr || purse->coins + more < 0) ctx.refuse("There are not enough coins.");
    purse->coins += more;
    tell.send({effect.player, signed_text(more) + "coins"});
  };
}

content::Provision deal(const content::ShopsRecord& shop, const content::ItemsRecord& item,
                        bool player_buys) {
  const std::int64_t price = player_buys ? item.price : std::max<std::int64_t>(1, item.price / 2);
  const std::string coins = std::to_string(price);
  const std::string id = item.id.str();
  return {(player_buys ? "buy-" : "sell-") + id,
          (player_buys ? "Buy " : "Sell ") + item.name.str() + " for " + coins,
          "place == '" + shop.place.id.str() + "' && " +
              (player_buys ? "coins >= " + coins : "count('" + id + "') > 0"),
          {{player_buys ? "pay" : "earn", {{"coins", coins}}},
           {player_buys ? "give_item" : "take_item", {{"item", id}}}}};
}

void keep_shop(holm::Context& ctx, holm::Query<const deps::land::Whereabouts, const Bag> players,
               holm::Resource<const content::Shops> shops, holm::Resource<const Items> items,
               holm::Writer<content::Provide> provide) {
  const auto player = players.get(ctx.player());
  if (!player) return;
  const auto [whereabouts, bag] = *player;
  std::vector<content::Provision> deals;
  for (const content::ShopsRecord& shop : shops->records) {
    if (shop.place.id != whereabouts.place) continue;
    for (const content::Ref& item : shop.sells)
      deals.push_back(deal(shop, items->records[item.index], true));
    for (const content::Ref& item : shop.buys) {
      if (count_in(&bag, item.id) > 0)
        deals.push_back(deal(shop, items->records[item.index], false));
    }
  }
  provide.send({ctx.player(), "shop", "here", deals, 200});
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const holm::SystemOptions manual{.tick = holm::Manual()};
  plugin.system("give_item", manual, moving_items<content::GiveItemEffect>(1));
  plugin.system("take_item", manual, moving_items<content::TakeItemEffect>(-1));
  plugin.system("earn", manual, moving_coins<content::EarnEffect>(1));
  plugin.system("pay", manual, moving_coins<content::PayEffect>(-1));
  plugin.system("count", manual, [](const content::CountWord& word, holm::Query<const Bag> bags) {
    return content::NumberAnswer{
        static_cast<double>(count_in(bags.get(word.player), word.item.id))};
  });

  plugin.on<deps::player::Joined>(
      "welcome", [](const deps::player::Joined& joined, holm::Query<holm::With<Bag>> known,
                    holm::Commands& commands) {
        if (!known.contains(joined.entity)) commands.add(joined.entity, Bag{}, Purse{});
      });
  plugin.system("keep_shop", {.tick = holm::Fixed(5), .per_player = true}, keep_shop);
}
