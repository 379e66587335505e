#include <cstdio>
#include <holm/holm.hpp>

HOLM_PLUGIN(plugin) {
  plugin.system("greet", [](holm::Context&) { std::puts("hello"); });
}
