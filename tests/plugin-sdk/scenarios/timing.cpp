// When systems and hooks run, and what they know then.
#include <cmath>
#include <string>
#include <utility>

#include "tests/plugin-sdk/scenarios/scenario.hpp"

using holm::Commands;
using holm::Context;
using holm::Query;

enum class Phase : std::int8_t { menu = -1, playing, bonus };
HOLM_ENUM(Phase, menu, playing, bonus);

struct Boss {
  std::uint16_t health = 9;
  bool awake = false;
};
HOLM_STRUCT(Boss, health, awake);

struct Match {
  Phase phase = Phase::menu;
  Boss boss;
};
HOLM_RESOURCE(Match, phase, boss);

struct Player {
  std::uint32_t number = 0;
  double score = 0;
};
HOLM_COMPONENT(Player, number, score);

struct Weather {
  float wind = 2;
  holm::String sky = "clear";
  holm::List<holm::String> seasons = {"wet", "dry"};
};
HOLM_OPTIONS(Weather, wind, sky, seasons);

SCENARIO(periods) {
  int count = 0;
  for (const holm::Timing timing : std::initializer_list<holm::Timing>{
           holm::Fixed(), holm::Fixed(7), holm::Fixed(29.97), holm::Fixed(0.5F), holm::Every(0.1),
           holm::Every(0.1F), holm::Every(0.1 + 0.2), holm::Every(1.0 / 60), holm::Every(3600),
           holm::Every(2.345), holm::Every(std::sqrt(2.0))}) {
    plugin.system("s" + std::to_string(count++), {.tick = timing}, [] {});
  }
}

SCENARIO(timings) {
  plugin.system("ring", [](holm::Writer<Bell> bell) { bell.send({}); });
  plugin.system("slow", {.tick = holm::Fixed(20)},
                [](Context& ctx) { print_line("slow", ctx.tick(), ctx.dt()); });
  plugin.on<Bell>("listen", {.tick = holm::Every(0.1), .stage = "cleanup"},
                  [](const Bell&, Context& ctx) { print_line("bell", ctx.tick()); });
}

SCENARIO(conditions) {
  plugin.system("direct", {.stage = "input"}, [](Context& ctx, holm::Resource<Match> match) {
    match->phase = static_cast<Phase>(static_cast<int>(ctx.tick() % 3) - 1);
    match->boss.awake = ctx.tick() >= 3;
  });
  const auto fight = [](Context& ctx) { print_line("fight", ctx.tick()); };
  const auto wander = [](Context& ctx) { print_line("wander", ctx.tick()); };
  plugin.system("wander", {.when = {holm::Is(&Match::phase, Phase::playing, Phase::bonus)}},
                wander);
  plugin.system("fight",
                {.after = {"wander"},
                 .when = {holm::IsNot(&Match::phase, Phase::menu),
                          holm::Is(&Match::boss, &Boss::awake, true)}},
                fight);
}

SCENARIO(original) {
  plugin.system("chase", [] { print_line("original"); });
}
SCENARIO(replacement) {
  plugin.system("sneak", {.replaces = "test.chase"}, [] { print_line("replacement"); });
}

// Played as the package `player`.
SCENARIO(roster) {
  plugin.start([](Commands& commands) {
    commands.spawn(Player{3});
    commands.spawn(Player{1}, Odd{});
    commands.spawn(Player{2});
  });
  plugin.system("score", {.stage = "input", .per_player = true},
                [](Context& ctx, Query<Player> players) { players.get(ctx.player())->score += 1; });
}

SCENARIO(per_player) {
  const holm::SystemOptions each{.per_player = true,
                                 .queries = {holm::Terms().read("player.Player")}};
  plugin.system("ring", {.stage = "input"}, [](Context& ctx, holm::Writer<Bell> bell) {
    bell.send({});
    print_error([&] { (void)ctx.player(); });
  });
  plugin.system("look", each, [](Context& ctx, holm::UntypedQuery all, holm::Reader<Bell> bells) {
    const holm::Value player = all.get(ctx.player()).value()[0];
    print_line("player", player["number"].as_integer(), player["score"].as_number(), bells.size());
  });
}

SCENARIO(options) {
  const Weather& weather = plugin.options<Weather>();
  plugin.system("report", [&weather] {
    // Whatever else a run makes, the options stay.
    [[maybe_unused]] const holm::String other = std::string(100, '#');
    print_line("weather", weather.wind, weather.sky, weather.seasons.size(),
               weather.seasons.back());
  });
}

SCENARIO(hooks) {
  static std::string diary;
  spawn_numbers(plugin, 3);
  plugin.create([](Query<const Number> numbers) { print_line("create", numbers.count()); });
  plugin.start([] { print_line("start"); });
  plugin.system("write", [](Context& ctx) { diary += std::to_string(ctx.tick()) + '\0'; });
  plugin.save([] { return diary; });
  plugin.load([](std::string_view state) { diary = state; });
  plugin.reset([] { diary.clear(); });
  plugin.dispose([] { print_line("dispose", diary.size()); });
}

SCENARIO(other_state) {
  plugin.load([](const Boss&) {});
}

SCENARIO(steering) {
  plugin.system("play", [](Context& ctx) {
    static bool again = false;
    print_line("tick", ctx.tick());
    if (ctx.tick() == 0) return;
    if (std::exchange(again, true)) {
      ctx.pause();
    } else {
      ctx.reset();
    }
  });
  plugin.system("menu", {.tick = holm::Frame()}, [](Context& ctx) {
    static int paused_frames = 0;
    if (ctx.tick() == 3) ctx.quit();
    if (!ctx.paused() || ctx.tick() != 2 || ++paused_frames != 2) return;
    print_error([&] { ctx.set_time_scale(0); });
    ctx.set_time_scale(2);
    ctx.save("menu.save");
    ctx.resume();
  });
}

SCENARIO(scenes) {
  print_line("known", plugin.has_scene("cart"), plugin.has_scene("horse"));
  plugin.start([](Commands& commands) {
    commands.spawn(Number{-1});
    const holm::SpawnedScene cart = commands.spawn_scene("cart", Number{7}, Odd{});
    commands.add(cart.named("wheel"), Weight{20});
    commands.add(commands.spawn_scene("cart").root(), Weight{30});
    commands.add(commands.spawn(Number{-2}), Weight{40});
    print_error([&] { commands.spawn_scene("cort"); });
    print_error([&] { (void)cart.named("whel"); });
  });
  plugin.system(
      "look", [](Query<const Number, holm::Optional<const Weight>, holm::Optional<const Odd>> all) {
        all.each([](const Number& number, const Weight* weight, const Odd* odd) {
          print_line("entity", number.value, weight == nullptr ? 0 : weight->kilograms,
                     odd != nullptr);
        });
      });
}

SCENARIO(no_rate) {
  plugin.system("s", {.tick = holm::Fixed(0)}, [] {});
}
SCENARIO(no_players) {
  plugin.system("s", {.per_player = true}, [] {});
}
SCENARIO(manual_handler) {
  plugin.on<Bell>("s", {.tick = holm::Manual()}, [](const Bell&) {});
}
