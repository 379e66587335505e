// The system crashes on a fuse that has burnt for its `length`. Tests find lines by their comments.
#include <cstdint>
#include <cstdio>
#include <holm/holm.hpp>
#include <vector>

struct Fuse {
  std::uint32_t burnt = 0;
  std::uint32_t length = 0;
  holm::String name;
};
HOLM_COMPONENT(Fuse, burnt, length, name);

static int* volatile nowhere = nullptr;

[[gnu::noinline]] static void burn(Fuse& fuse) {
  fuse.burnt += 1;  // BURN
  if (fuse.burnt != fuse.length) return;
  std::printf("%s has burnt %u\n", fuse.name.str().c_str(), fuse.burnt);
  std::fflush(stdout);
  const std::vector<int> sparks(fuse.length);
  const volatile int spark = sparks[fuse.burnt];  // OVERRUN
  *nowhere = spark;                               // CRASH
}

HOLM_PLUGIN(plugin) {
  plugin.system("burn", {}, [](holm::Query<Fuse> fuses) { fuses.each(burn); });
}
