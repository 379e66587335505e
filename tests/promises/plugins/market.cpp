// The packages `wallet`, `bag` and `shop`, which call each other. The package's name chooses the
// systems.
//
// In each tick all three ask at once, down the chain wallet.quote, bag.weigh, wallet.rate. Then the
// shop buys: it books "pay" in the wallet, "put" in the bag, and "tip" in the wallet. The bag
// refuses in odd ticks.
#include <array>
#include <holm/holm.hpp>
#include <string>

#include "tests/promises/plugins/order.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace tally {
HOLM_DETAIL_IMPORT(kMessage, "tally.Order", Order, value, note);
}

namespace {

using holm::promises::setting;
using holm::promises::trap;
using tally::Order;

struct Account {
  std::uint64_t total = 0;
  holm::String last;
};
HOLM_RESOURCE(Account, total, last);

struct Receipt {
  std::uint64_t total = 0;
  std::uint64_t luck = 0;
};
HOLM_COMPONENT(Receipt, total, luck);

struct Booked {
  std::uint64_t value = 0;
};
HOLM_EVENT(Booked, value);

struct Audit {
  std::uint64_t total = 0;
};
HOLM_RESOURCE(Audit, total);

struct Answers {
  std::uint64_t given = 0;
  std::uint64_t missing = 0;
  std::uint64_t sum = 0;
  holm::String last;
};
HOLM_RESOURCE(Answers, given, missing, sum, last);

struct Outcomes {
  std::array<std::uint64_t, 3> by_result{};
  std::uint64_t awaited = 0;
  std::uint64_t recognised = 0;
  holm::String last;
};
HOLM_RESOURCE(Outcomes, by_result, awaited, recognised, last);

using Quote = holm::Call<"wallet.quote", Order, Order>;
using Weigh = holm::Call<"bag.weigh", Order, Order>;
using Rate = holm::Call<"wallet.rate", Order, Order>;
using Pay = holm::Call<"wallet.book", Order, Order>;
using Put = holm::Call<"bag.book", Order, Order>;
using Again = holm::Call<"shop.again">;

const holm::SystemOptions kManual{.tick = holm::Manual()};

// With the action "meet", the run stands still until the test has killed somebody.
void pass(holm::Context& ctx, std::string_view point) {
  const std::string action = trap(point, ctx.tick());
  if (action == "refuse") ctx.refuse("not today");
  if (action != "meet") return;
  holm::promises::announce("waiting");
  holm::promises::await("killed");
}

// It refuses only after it has left every kind of trace.
auto book(std::uint64_t limit) {
  return [limit](const Order& order, holm::Context& ctx, holm::Resource<Account> account,
                 holm::Commands& commands, holm::Writer<Booked> booked) {
    *account = {account->total + order.value, order.note};
    commands.spawn(Receipt{account->total, ctx.rng().next()});
    booked.send({order.value});
    pass(ctx, order.note);
    if (order.value > limit) ctx.refuse("it does not fit");
    return Order{account->total, order.note.str() + " is booked"};
  };
}

Order rate(const Order& order, holm::Context& ctx, holm::Resource<const Account> account) {
  pass(ctx, "rate");
  return {order.value + account->total, order.note.str() + " rate"};
}

template <class Next>
auto relay(const char* name, std::uint64_t surcharge) {
  return [=](const Order& order, holm::Context& ctx, holm::Ask<Next> next) {
    const auto answer = next(Order{order.value, order.note.str() + " " + name});
    if (!answer) ctx.refuse(answer.reason());
    pass(ctx, name);
    return Order{answer->value + surcharge, answer->note};
  };
}

template <class First>
void look(holm::Context& ctx, holm::Ask<First> ask, holm::Resource<Answers> answers,
          holm::Commands& commands) {
  // Before the question, so that a run that is repeated has something to undo.
  ++answers->missing;
  commands.spawn();
  const std::array orders{Order{1, "one"}, Order{2, "two"}};
  const auto batch = ask.batch(orders);
  pass(ctx, "look");
  if (!batch) {
    answers->last = batch.reason();
    return;
  }
  --answers->missing;
  ++answers->given;
  answers->sum += batch->at(0).value + batch->at(1).value;
  answers->last = batch->at(1).note;
}

void buy(holm::Context& ctx, holm::Commands& commands, holm::Resource<Outcomes> outcomes) {
  const std::string action = trap("buy", ctx.tick());
  const std::uint64_t price = ctx.tick() % 2 == 0 ? 5 : 50;
  holm::Transaction purchase;
  purchase.add(Pay({price, "pay"}), Put({price, "put"}), Pay({1, "tip"}));
  if (action == "misspell") purchase.call("bag.bok", Order{});
  if (action == "go_on_forever") purchase.add(Again());
  outcomes->awaited = commands.transact(std::as_const(purchase));
}

void note(const holm::TransactionOutcome& outcome, holm::Resource<Outcomes> outcomes) {
  ++outcomes->by_result.at(static_cast<std::size_t>(outcome.result));
  if (outcome.id == outcomes->awaited) ++outcomes->recognised;
  outcomes->last = outcome.caller.str() + "|" + outcome.system.str() + "|" + outcome.reason.str();
}

void audit(const Booked& booked, holm::Resource<Audit> audited) { audited->total += booked.value; }

}  // namespace

HOLM_PLUGIN(plugin) {
  if (plugin.name() == "shop") {
    plugin.system("look", {.stage = "input"}, look<Quote>);
    plugin.system("buy", buy);
    plugin.manual<Again>([](holm::Commands& commands) { commands.transact(Again()); });
    plugin.on<holm::TransactionOutcome>("note", {.stage = "cleanup"}, note);
    if (setting("MISTAKE") == "ask_a_writer") plugin.system("pry", look<Pay>);
    return;
  }
  if (plugin.name() == "wallet") {
    plugin.system("look", {.stage = "input"}, look<Weigh>);
    plugin.system("book", kManual, book(1000));
    plugin.system("quote", kManual, relay<Weigh>("quote", 1000));
    if (setting("MISTAKE") == "ask_in_a_cycle") {
      plugin.system("rate", kManual, relay<Quote>("rate", 0));
    } else {
      plugin.system("rate", kManual, rate);
    }
  } else {
    plugin.system("look", {.stage = "input"}, look<Quote>);
    plugin.system("book", kManual, book(10));
    plugin.system("weigh", kManual, relay<Rate>("weigh", 100));
  }
  plugin.on<Booked>("audit", {.stage = "cleanup"}, audit);
}
