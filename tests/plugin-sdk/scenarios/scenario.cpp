#include "tests/plugin-sdk/scenarios/scenario.hpp"

#include <cstdlib>
#include <map>

static auto& scenarios() {
  static std::map<std::string, void (*)(holm::Plugin&)> all;
  return all;
}

Scenario::Scenario(const char* name, void (*declare)(holm::Plugin&)) {
  scenarios()[name] = declare;
}

HOLM_PLUGIN(plugin) { scenarios().at(std::getenv("SCENARIO"))(plugin); }

void spawn_numbers(holm::Plugin& plugin, int count) {
  plugin.start([count](holm::Commands& commands) {
    const holm::Batch batch =
        commands.spawn_batch(count, [](int index, Number& number) { number.value = index; });
    for (int i = 1; i < count; i += 2) commands.add(batch[i], Odd{});
    for (int i = 0; i < count; i += 3) commands.add(batch[i], Weight{i * 10.0});
  });
}
