// A package that was compiled against the first build of `herd`.
#include <holm/holm.hpp>

struct Moo {
  std::uint8_t loudness = 0;
  holm::String word;
};
HOLM_DETAIL_IMPORT(kEvent, "herd.Moo", Moo, loudness, word);

HOLM_PLUGIN(plugin) {
  plugin.on<Moo>("hear", [](const Moo&) {});
}
