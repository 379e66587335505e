// The code of docs/calls.md. It builds with the package `bank` and without it.
#include <cstdio>
#include <holm/holm.hpp>
#include <thread>

#if __has_include(<deps/bank.hpp>)
#include <deps/bank.hpp>
#define HAS_BANK
#endif

struct Guest { std::uint32_t ales = 0; };
HOLM_COMPONENT(Guest, ales);

struct Order { holm::Entity guest; };
HOLM_MESSAGE(Order, guest);
using Pour = holm::Call<"pour", Order>;

struct Letter { holm::String text; };
HOLM_EVENT(Letter, text);

static void pour(const Order& order, holm::Query<Guest> guests) { ++guests.get(order.guest)->ales; }

static void order(holm::Query<holm::With<Guest>> guests, holm::Commands& commands) {
  guests.each([&](holm::Entity guest) {
    holm::Transaction round;
    round.add(Pour({guest}));
#ifdef HAS_BANK
    round.add(deps::bank::pay({guest, 5}));
#endif
    commands.transact(round);
  });
}

#ifdef HAS_BANK
static void count(holm::Query<holm::With<Guest>> guests, holm::Ask<deps::bank::balance> balance) {
  std::vector<deps::bank::Owner> owners;
  guests.each([&](holm::Entity guest) { owners.push_back({guest}); });

  const auto answers = balance(owners);
  if (!answers) {
    std::printf("the bank is shut: %s\n", answers.reason().c_str());
    return;
  }
  std::uint32_t coins = 0;
  for (const deps::bank::Balance& answer : *answers) coins += answer.coins;
  std::printf("the guests have %u coins\n", coins);
}
#endif

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Commands& commands) {
    [[maybe_unused]] const holm::Batch guests = commands.spawn_batch(2, Guest{});
#ifdef HAS_BANK
    commands.add(guests[0], deps::bank::Purse{10});
    commands.add(guests[1], deps::bank::Purse{6});
#endif
  });
#ifdef HAS_BANK
  plugin.system("count", {.stage = "input"}, count);
#endif
  plugin.manual<Pour>(pour);
  plugin.system("order", order);
  plugin.on<holm::TransactionOutcome>("complain", [](const holm::TransactionOutcome& outcome) {
    if (outcome.caller != "tavern.order" || outcome.committed()) return;
    std::printf("no ale: %s\n", outcome.reason.str().c_str());
  });

  plugin.create([] {
    std::thread([] { holm::post(Letter{"last orders"}); }).detach();
  });
  plugin.on<Letter>("read", [](const Letter& letter) {
    std::printf("a letter says: %s\n", letter.text.str().c_str());
  });
}
