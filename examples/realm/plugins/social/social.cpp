#include <algorithm>
#include <deps/content.hpp>
#include <deps/economy.hpp>
#include <deps/land.hpp>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <string>

namespace content = deps::content;
namespace economy = deps::economy;
using content::Items;
using content::Provision;
using deps::land::Tell;

/// It stays on a character whose player has left, so mail reaches them.
struct Citizen {
  holm::String name;
  holm::String offer = {};  ///< The item that others may buy.
};
HOLM_COMPONENT(Citizen, name, offer);
HOLM_ATTRIBUTE(Citizen, "replicated");

struct Letter {
  holm::String from;
  holm::String item;
};
HOLM_STRUCT(Letter, from, item);

struct Mailbox {
  holm::List<Letter> letters = {};
};
HOLM_COMPONENT(Mailbox, letters);
HOLM_ATTRIBUTE(Mailbox, "replicated", "owner");

struct Sale {
  holm::Entity seller;
  holm::String item;
};
HOLM_MESSAGE(Sale, seller, item);
using CloseOffer = holm::Call<"close_offer", Sale>;

namespace {

using Citizens = holm::Query<const Citizen>;

holm::Entity citizen_named(const holm::String& name, Citizens citizens, holm::Context& ctx) {
  holm::Entity found;
  citizens.each([&](holm::Entity entity, const Citizen& citizen) {
    if (citizen.name == name) found = entity;
  });
  if (!found) ctx.refuse("Nobody here is called " + name.str() + ".");
  return found;
}

void mail(const content::MailEffect& effect, holm::Context& ctx, Citizens citizens,
          holm::Query<Mailbox> boxes, holm::Writer<Tell> tell) {
  const holm::Entity to = citizen_named(effect.to, citizens, ctx);
  const Citizen* sender = citizens.get(effect.player);
  std::vector<Letter> letters = boxes.get(to)->letters.to_vector();
  letters.push_back({sender != nullptr ? sender->name : "a stranger", effect.item.id});
  boxes.get(to)->letters = letters;
  tell.send({to, "A parcel waits for you at the postbox."});
}

void open_letter(const content::OpenLetterEffect& effect, holm::Context& ctx,
                 holm::Query<Mailbox> boxes) {
  Mailbox* box = boxes.get(effect.player);
  if (box == nullptr || box->letters.empty() || box->letters[0].item != effect.item.id)
    ctx.refuse("That parcel is gone.");
  box->letters = box->letters.view().subspan(1);
}

// An effect has one player, and a sale has two. So it is a transaction of its own.
void buy_offer(const content::BuyOfferEffect& effect, holm::Context& ctx, Citizens citizens,
               holm::Resource<const Items> items, holm::Commands& commands) {
  const holm::Entity seller = citizen_named(effect.from, citizens, ctx);
  const std::int64_t price = items->records[effect.item.index].price;
  commands.transact(
      CloseOffer({seller, effect.item.id}), economy::take_item({seller, effect.item, 1}),
      economy::pay({effect.player, price}), economy::give_item({effect.player, effect.item, 1}),
      economy::earn({seller, price}));
}

std::vector<Provision> mail_for(holm::Entity player, const economy::Bag& bag, const Mailbox& box,
                                Citizens citizens, const Items& items) {
  const std::string here = "place == 'postbox'";
  std::vector<Provision> actions;
  if (const auto* item =
          box.letters.empty() ? nullptr : items.records.find_id(box.letters[0].item)) {
    actions.push_back(
        {"open-parcel",
         "Open: " + item->name.str() + " from " + box.letters[0].from.str(),
         here,
         {{"open_letter", {{"item", item->id}}}, {"give_item", {{"item", item->id}}}}});
  }
  citizens.each([&](holm::Entity other, const Citizen& to) {
    if (other == player) return;
    for (const economy::Stack& stack : bag.stacks) {
      actions.push_back(
          {"mail-" + stack.id.str() + "-" + to.name.str(),
           "Mail " + stack.name.str() + " to " + to.name.str(),
           here,
           {{"take_item", {{"item", stack.id}}}, {"mail", {{"to", to.name}, {"item", stack.id}}}}});
    }
  });
  return actions;
}

std::vector<Provision> trades_for(holm::Entity player, const economy::Bag& bag, Citizens citizens,
                                  const Items& items) {
  std::vector<Provision> trades;
  citizens.each([&](holm::Entity other, const Citizen& from) {
    const auto* item = items.records.find_id(from.offer);
    if (item == nullptr) return;
    const std::string price = std::to_string(item->price);
    if (other == player) {
      trades.push_back({"withdraw", "Withdraw your " + item->name.str(), "", {{"offer"}}});
    } else {
      trades.push_back({"buy-" + item->id.str() + "-" + from.name.str(),
                        "Buy " + item->name.str() + " from " + from.name.str() + " for " + price,
                        "coins >= " + price,
                        {{"buy_offer", {{"from", from.name}, {"item", item->id}}}}});
    }
  });
  for (const economy::Stack& stack : bag.stacks) {
    const auto* item = items.records.find_id(stack.id);
    if (item == nullptr || item->id == citizens.get(player)->offer) continue;
    trades.push_back({"offer-" + item->id.str(),
                      "Offer " + item->name.str() + " for " + std::to_string(item->price),
                      "",
                      {{"offer", {{"item", item->id}}}}});
  }
  return trades;
}

void list(holm::Context& ctx, Citizens citizens, holm::Resource<const Items> items,
          holm::Query<const deps::land::Whereabouts, const economy::Bag, const Mailbox> players,
          holm::Writer<content::Provide> provide) {
  const auto player = players.get(ctx.player());
  if (!player) return;
  const auto [whereabouts, bag, box] = *player;
  std::vector<Provision> actions;
  if (whereabouts.place == "postbox") actions = mail_for(ctx.player(), bag, box, citizens, *items);
  provide.send({ctx.player(), "post", "here", actions, 300});
  provide.send({ctx.player(), "trade", "trade", trades_for(ctx.player(), bag, citizens, *items)});
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const holm::SystemOptions manual{.tick = holm::Manual()};
  plugin.system("mail", manual, mail);
  plugin.system("open_letter", manual, open_letter);
  plugin.system("offer", manual,
                [](const content::OfferEffect& effect, holm::Query<Citizen> citizens) {
                  if (Citizen* seller = citizens.get(effect.player)) seller->offer = effect.item.id;
                });
  plugin.system("buy_offer", manual, buy_offer);
  plugin.manual<CloseOffer>(
      [](const Sale& sale, holm::Context& ctx, holm::Query<Citizen> citizens) {
        if (std::exchange(citizens.get(sale.seller)->offer, {}) != sale.item)
          ctx.refuse("it is withdrawn");
      });

  plugin.on<deps::player::Joined>(
      "welcome", [](const deps::player::Joined& joined, Citizens known, holm::Commands& commands) {
        if (!known.contains(joined.entity))
          commands.add(joined.entity, Citizen{joined.name}, Mailbox{});
      });
  plugin.system("list", {.tick = holm::Fixed(5), .per_player = true}, list);
}
