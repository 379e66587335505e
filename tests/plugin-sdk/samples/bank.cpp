// plugins/bank/bank.cpp
#include <holm/holm.hpp>

struct Purse { std::uint32_t coins = 0; };
HOLM_COMPONENT(Purse, coins);

struct Owner { holm::Entity who; };
struct Balance { std::uint32_t coins = 0; };
struct Bill { holm::Entity who; std::uint32_t coins = 0; };
HOLM_MESSAGE(Owner, who);
HOLM_MESSAGE(Balance, coins);
HOLM_MESSAGE(Bill, who, coins);

HOLM_PLUGIN(plugin) {
  plugin.system("balance", {.tick = holm::Manual()},
                [](const Owner& owner, holm::Query<const Purse> purses) {
                  const Purse* purse = purses.get(owner.who);
                  return Balance{purse == nullptr ? 0 : purse->coins};
                });
  plugin.system("pay", {.tick = holm::Manual()},
                [](const Bill& bill, holm::Context& ctx, holm::Query<Purse> purses) {
                  Purse* purse = purses.get(bill.who);
                  if (purse == nullptr || purse->coins < bill.coins) ctx.refuse("not enough coins");
                  purse->coins -= bill.coins;
                });
}
