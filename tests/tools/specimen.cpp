// A plugin with a field of every kind. Files in the game's folder make it misbehave.
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <holm/holm.hpp>
#include <string>

namespace {

std::string in_game(const char* file) {
  const char* game = std::getenv("HOLM_GAME");
  return std::string(game != nullptr ? game : ".") + "/" + file;
}

bool game_has(const char* file) { return ::access(in_game(file).c_str(), F_OK) == 0; }

}  // namespace

enum class Mood : std::int8_t { kSad = -1, kCalm, kGlad };
HOLM_ENUM(Mood, kSad, kCalm, kGlad);

struct Point {
  float x = 0, y = 0;
};
HOLM_STRUCT(Point, x, y);

struct Sample {
  bool flag = false;
  std::int64_t low = 0;
  std::uint8_t small = 7;
  std::uint64_t high = 0;
  float single = 0;
  double precise = 0;
  Mood mood = Mood::kCalm;
  holm::Entity other;
  std::array<Point, 2> corners;
  holm::String label = "unnamed";
  holm::List<holm::String> words;
};
HOLM_COMPONENT(Sample, flag, low, small, high, single, precise, mood, other, corners, label, words);

struct Age {
  std::uint64_t ticks = 0;
};
HOLM_COMPONENT(Age, ticks);

struct Doomed {};
HOLM_COMPONENT(Doomed);

struct Dice {
  std::uint64_t roll = 0;
  double dt = 0;
};
HOLM_RESOURCE(Dice, roll, dt);

struct Options {
  std::uint64_t stride = 1;
  holm::String greeting = "hello";
};
HOLM_OPTIONS(Options, stride, greeting);

struct Guest {
  holm::String name = "stranger";
  std::uint8_t years = 0;
};
HOLM_MESSAGE(Guest, name, years);

struct Welcome {
  holm::String text;
};
HOLM_MESSAGE(Welcome, text);

struct Weather {
  Mood mood = Mood::kCalm;
};
HOLM_RESOURCE(Weather, mood);

struct Born {};
HOLM_EVENT(Born);

namespace {

// What the same program declares when its package is called "mod".
void declare_mod(holm::Plugin& plugin) {
  plugin.system("spare", {.replaces = "specimen.reap"}, [] {});
  plugin.system("first", {.tick = holm::Fixed(7), .stage = "ai"},
                [](holm::Query<Age>, holm::Writer<Born>) {});
  plugin.system("second", {.tick = holm::Every(2.5), .stage = "ai"}, [](holm::Query<const Age>) {});
  plugin.system("aside", {.stage = "ai"}, [] {});
  plugin.on<Born>("hear", [](const Born&) {});
  plugin.system("draw", {.tick = holm::Frame(), .when = {holm::IsNot(&Weather::mood, Mood::kSad)}},
                [](holm::Query<const Age>) {});
  plugin.start([](holm::Commands& commands) { commands.spawn_scene("litter"); });
  plugin.dispose([] {});
}

}  // namespace

HOLM_PLUGIN(plugin) {
  if (plugin.name() == "mod") return declare_mod(plugin);
  const Options& options = plugin.options<Options>();
  if (game_has("crash-at-start")) {
    std::fputs("my last words\n", stderr);
    std::abort();
  }
  plugin.system("age", {.tick = holm::Fixed()},
                [&options](holm::Context& ctx, holm::Query<Age> ages, holm::Resource<Dice> dice) {
                  if (game_has("crash-in-run")) std::abort();
                  if (std::rename(in_game("hang").c_str(), in_game("hanging").c_str()) == 0)
                    ::pause();
                  ages.each([&](Age& age) { age.ticks += options.stride; });
                  dice->roll = ctx.rng().next();
                  dice->dt = ctx.dt();
                });
  plugin.system("greet", {.tick = holm::Manual()},
                [&options](const Guest& guest, holm::Context& ctx) {
                  if (guest.years > 99) ctx.refuse("nobody is that old");
                  return Welcome{std::string(options.greeting.view()) + ", " +
                                 std::string(guest.name.view())};
                });
  plugin.system("reap", {.tick = holm::Fixed()},
                [](holm::Query<holm::With<Doomed>> doomed, holm::Commands& commands) {
                  doomed.each([&](holm::Entity entity) { commands.despawn(entity); });
                });
}
