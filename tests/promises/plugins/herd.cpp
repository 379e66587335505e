// Three builds of one package, chosen by BUILD when it is compiled. The second changes every type
// in ways that lose nothing. The third loses something, and has the hooks that $HOOKS names.
#include <holm/holm.hpp>
#include <string>

#include "tests/promises/plugins/herd_types.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace herd {

HOLM_RESOURCE(Diary, starts, build, runs, remembered, heard, last_word);

#if BUILD == 1
namespace first {
HOLM_ENUM(Mood, calm, wild);
HOLM_COMPONENT(Cow, steps, age, mood, name);
HOLM_EVENT(Moo, loudness, word);
}  // namespace first
using namespace first;
#elif BUILD == 2
namespace second {
HOLM_ENUM(Mood, sleepy, fierce, calm);
HOLM_ENUMERATOR_FORMERLY(Mood, fierce, "wild");
HOLM_COMPONENT(Cattle, name, weight, years, steps, mood);
HOLM_FORMERLY(Cattle, "Cow");
HOLM_FIELD_FORMERLY(Cattle, years, "age");
HOLM_EVENT(Moo, word, loudness);
using Cow = Cattle;
}  // namespace second
using namespace second;
#else
namespace third {
HOLM_COMPONENT(Cow, steps, months, name);
HOLM_EVENT(Moo, loudness, word);
}  // namespace third
using namespace third;
namespace first {
HOLM_ENUM(Mood, calm, wild);
}
struct OldCow {
  holm::String name;
  first::Mood mood = first::Mood::calm;
  std::int16_t age = 0;
  float steps = 0;
};
HOLM_MESSAGE(OldCow, name, mood, age, steps);
#endif

struct Pace {
  float step = 1;
};
HOLM_OPTIONS(Pace, step);

namespace {

using holm::promises::trap;

std::uint64_t runs = 0;

void start([[maybe_unused]] holm::Commands& commands, holm::Resource<Diary> diary) {
  ++diary->starts;
  trap("start");
#if BUILD == 1
  commands.spawn(Cow{0, -3, Mood::wild, "Bess"});
  commands.spawn_batch(holm::promises::setting("ROWS", 2) - 1, Cow{0, 7, Mood::calm, "Daisy"});
#endif
}

void listen(holm::Reader<Moo> moos, holm::Resource<Diary> diary) {
  for (const Moo& moo : moos) {
    diary->heard += moo.loudness;
    diary->last_word = moo.word;
  }
}

}  // namespace
}  // namespace herd

HOLM_PLUGIN(plugin) {
  using namespace herd;
  trap("declare" + std::to_string(BUILD));
  plugin.start(start);
  plugin.create([] { trap("create" + std::to_string(BUILD)); });
  plugin.save([] { return std::to_string(runs); });
  plugin.load([](std::string_view state) { runs = std::stoull(std::string(state)); });
  plugin.system("graze", [step = plugin.options<Pace>().step](
                             holm::Context& ctx, holm::Query<Cow> cows, holm::Writer<Moo> moos,
                             holm::Resource<Diary> diary) {
    cows.each([&](Cow& cow) { cow.steps += step; });
    Moo moo;
    moo.loudness = 2;
    moo.word = "moo " + std::to_string(BUILD);
    moos.send(moo);
    diary->build = BUILD;
    ++diary->runs;
    trap("graze" + std::to_string(BUILD), ctx.tick());
    diary->remembered = ++runs;
  });
  plugin.system("listen", {.tick = holm::Fixed(10), .stage = "cleanup"}, listen);
#if BUILD == 3
  if (holm::promises::setting("HOOKS").find("accept") != std::string::npos)
    plugin.migrate([](Cow&) {});
  if (holm::promises::setting("HOOKS").find("convert") != std::string::npos) {
    plugin.migrate([](const OldCow& old, Cow& cow) {
      if (old.age < 0) trap("migrate");
      cow.months = old.age * 12;
      if (old.mood == first::Mood::wild) cow.name = old.name.str() + " the wild";
    });
  }
#endif
}
