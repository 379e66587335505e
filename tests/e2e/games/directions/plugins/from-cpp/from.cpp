#include <cstdio>
#include <holm/holm.hpp>

#include "types.hpp"

HOLM_PLUGIN(plugin) {
  plugin.system("twice", {.tick = holm::Manual()},
                [](const Amount& amount) { return Amount{2 * amount.coins}; });
  plugin.on<Ping>("hear", [](const Ping& ping) { std::puts(ping.text.str().c_str()); });
}
