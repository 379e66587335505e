// Coins. This package knows nothing of what they buy.
#include <cstdint>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <string>

using deps::player::Joined;

struct Options {
  std::uint32_t coins = 0;  // What a new player has.
};
HOLM_OPTIONS(Options, coins);

struct Wallet {
  std::uint32_t coins = 0;
};
HOLM_COMPONENT(Wallet, coins);

struct Payment {
  holm::Entity payer;
  std::uint32_t coins = 0;
};
HOLM_MESSAGE(Payment, payer, coins);

static void pay(const Payment& payment, holm::Context& ctx, holm::Query<Wallet> wallets) {
  Wallet* wallet = wallets.get(payment.payer);
  if (wallet == nullptr) ctx.refuse("the payer has no wallet");
  if (wallet->coins < payment.coins) {
    ctx.refuse(std::to_string(payment.coins - wallet->coins) + " coins are missing");
  }
  wallet->coins -= payment.coins;
}

HOLM_PLUGIN(plugin) {
  const std::uint32_t coins = plugin.options<Options>().coins;
  plugin.on<Joined>("open", [coins](const Joined& joined, holm::Commands& commands) {
    commands.add(joined.entity, Wallet{coins});
  });
  plugin.system("pay", {.tick = holm::Manual()}, pay);
}
