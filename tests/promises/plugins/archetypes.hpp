// Thousands of archetypes, from twelve tags.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

namespace archetypes {

struct Cargo {
  std::array<std::uint64_t, 32> words{};
};
HOLM_COMPONENT(Cargo, words);

struct A {};
struct B {};
struct C {};
struct D {};
struct E {};
struct F {};
struct G {};
struct H {};
struct I {};
struct J {};
struct K {};
struct L {};
HOLM_COMPONENT(A);
HOLM_COMPONENT(B);
HOLM_COMPONENT(C);
HOLM_COMPONENT(D);
HOLM_COMPONENT(E);
HOLM_COMPONENT(F);
HOLM_COMPONENT(G);
HOLM_COMPONENT(H);
HOLM_COMPONENT(I);
HOLM_COMPONENT(J);
HOLM_COMPONENT(K);
HOLM_COMPONENT(L);

template <class... Tags>
void spawn_every_subset(holm::Commands& commands) {
  for (unsigned subset = 0; subset < 1U << sizeof...(Tags); ++subset) {
    const holm::Entity entity = commands.spawn(Cargo{{1}});
    unsigned bit = 0;
    (((subset >> bit++) % 2 == 1 ? commands.add(entity, Tags{}) : void()), ...);
  }
}

/// Spawns 4,096 entities with Cargo, no two in the same table.
inline void spawn_one_of_each(holm::Commands& commands) {
  spawn_every_subset<A, B, C, D, E, F, G, H, I, J, K, L>(commands);
}

}  // namespace archetypes
