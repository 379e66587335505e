// Holm's side of the workload "counters". Each plugin has $COUNTERS types of its own, and $SYSTEMS
// systems for each, spread over five stages.
#include <array>
#include <holm/holm.hpp>
#include <string>

#include "tests/benchmarks/plugins/shared_types.hpp"

struct Member {};
SHARED(kComponent, Member);

// NOLINTBEGIN(bugprone-macro-parentheses): `T` names a type.
#define COUNTER(T) \
  struct T {       \
    float n;       \
  };               \
  HOLM_COMPONENT(T, n)
// NOLINTEND(bugprone-macro-parentheses)

COUNTER(C0);
// Only the first is ever alone, and 200 plugins with 20 types each would be too many for a game.
#ifdef FIRST
COUNTER(C1);
COUNTER(C2);
COUNTER(C3);
COUNTER(C4);
COUNTER(C5);
COUNTER(C6);
COUNTER(C7);
COUNTER(C8);
COUNTER(C9);
COUNTER(C10);
COUNTER(C11);
COUNTER(C12);
COUNTER(C13);
COUNTER(C14);
COUNTER(C15);
COUNTER(C16);
COUNTER(C17);
COUNTER(C18);
COUNTER(C19);
#endif

namespace {

template <class Counter>
void declare_counter(holm::Plugin& plugin, const std::string& name) {
  constexpr std::array kStages{"input", "movement", "combat", "ai", "cleanup"};
  plugin.start("add_" + name, [](holm::Query<holm::With<Member>> all, holm::Commands& commands) {
    all.each([&](holm::Entity entity) { commands.add(entity, Counter{}); });
  });
  const std::uint32_t systems = rules::setting("SYSTEMS");
  for (std::uint32_t n = 0; n < systems; ++n) {
    plugin.system(name + "_" + std::to_string(n), {.stage = kStages[n * kStages.size() / systems]},
                  [step = static_cast<float>(n + 1)](holm::Query<Counter> all) {
                    all.each([step](Counter& counter) { counter.n += step; });
                  });
  }
}

template <class... Counters>
void declare_counters(holm::Plugin& plugin) {
  const std::uint32_t wanted = rules::setting("COUNTERS");
  std::uint32_t n = 0;
  ((n < wanted ? declare_counter<Counters>(plugin, std::string("c").append(std::to_string(n++)))
               : void()),
   ...);
}

}  // namespace

HOLM_PLUGIN(plugin) {
#ifdef FIRST
  plugin.start("spawn", [](holm::Commands& commands) {
    commands.spawn_batch(rules::setting("ENTITIES"), Member{});
  });
  declare_counters<C0, C1, C2, C3, C4, C5, C6, C7, C8, C9, C10, C11, C12, C13, C14, C15, C16, C17,
                   C18, C19>(plugin);
#else
  declare_counters<C0>(plugin);
#endif
}
