#include <array>
#include <iostream>
#include <kernel/schedule/plan.hpp>
#include <kernel/world/world.hpp>

int main() {
  holm::ecs::World world{holm::ecs::Registry()};
  world.spawn(world.index().claim(std::array<std::uint64_t, 1>{3})[0], {});
  std::cout << world.index().living() << " entities\n";
}
