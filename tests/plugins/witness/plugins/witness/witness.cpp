// Prints what a game's systems see of players and input, as "TOPIC TICK: ...".
#include <cstdint>
#include <deps/input.hpp>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <iostream>

using namespace deps::input;
using namespace deps::player;

struct Shot {
  std::uint32_t ticks = 0;
  holm::List<Signal> signals = {};
};
HOLM_STRUCT(Shot, ticks, signals);

struct Settings {
  holm::List<Shot> frames = {};  // If there are any, it is a backend that plays them.
  holm::String watch = {};       // An action whose value it prints in every tick.
  bool discard = false;          // What the pause menu does as it closes.
  bool meddle = false;           // Spawns and despawns players behind the roster's back.
};
HOLM_OPTIONS(Settings, frames, watch, discard, meddle);

static std::ostream& say(const char* topic, const holm::Context& ctx) {
  return std::cout << topic << ' ' << ctx.tick() << ": ";
}

static void say_edges(const char* topic, const holm::Context& ctx, std::uint32_t player,
                      holm::List<Action> actions) {
  for (const Action& action : actions) {
    if (action.pressed + action.released == 0) continue;
    say(topic, ctx) << player << ' ' << action.name << " +" << action.pressed << " -"
                    << action.released << (action.held ? " held" : "") << '\n';
  }
}

static void witness_roster(holm::Plugin& plugin) {
  plugin.on<Left>("left", [](const Left& left, holm::Context& ctx, holm::Query<const Health> all) {
    say("roster", ctx) << left.number << ' ' << left.name << " left"
                       << (all.contains(left.entity) ? "" : " with no body") << '\n';
  });
  plugin.on<Joined>("joined", {.after = {"left"}},
                    [](const Joined& joined, holm::Context& ctx, holm::Query<const Health> all) {
                      say("roster", ctx) << joined.number << ' ' << joined.name << " joined with "
                                         << all.get(joined.entity)->current << '\n';
                    });
  plugin.on<JoinRefused>(
      "refused", {.after = {"joined"}}, [](const JoinRefused& refused, holm::Context& ctx) {
        say("roster", ctx) << refused.name << " refused: " << refused.reason << '\n';
      });
}

static void witness_input(holm::Plugin& plugin, const Settings& settings) {
  plugin.system("tick", {.per_player = true},
                [settings](holm::Context& ctx, holm::Query<const Player, const Input> players) {
                  const auto [player, input] = players.get(ctx.player()).value();
                  say_edges("tick", ctx, player.number, input.actions);
                  if (settings.watch.empty()) return;
                  say("value", ctx) << input.actions[settings.watch].value << '\n';
                });
  plugin.system(
      "slow", {.tick = holm::Fixed(10)},
      [](holm::Context& ctx, holm::Reader<Pressed> presses, holm::Reader<Released> releases) {
        for (const Pressed& press : presses) {
          say("slow", ctx) << press.player << " +" << press.action << '\n';
        }
        for (const Released& release : releases) {
          say("slow", ctx) << release.player << " -" << release.action << '\n';
        }
      });
  plugin.system("menu", {.tick = holm::Frame()},
                [settings](holm::Context& ctx, holm::Resource<const FrameInput> frame,
                           holm::Writer<Signal> signals) {
                  for (const PlayerInput& input : frame->players) {
                    say_edges(ctx.paused() ? "menu" : "frame", ctx, input.player, input.actions);
                    if (!input.actions["pause"].pressed) continue;
                    if (!ctx.paused()) return ctx.pause();
                    if (settings.discard) signals.send({.player = 0, .kind = SignalKind::discard});
                    return ctx.resume();
                  }
                });
}

static void meddle(holm::Context& ctx, holm::Query<holm::With<Player>> players,
                   holm::Commands& commands) {
  if (ctx.tick() == 1) commands.spawn(Player{.name = "Bot"});
  if (ctx.tick() == 3) players.each([&](holm::Entity player) { commands.despawn(player); });
}

HOLM_PLUGIN(plugin) {
  const Settings settings = plugin.options<Settings>();
  witness_roster(plugin);
  witness_input(plugin, settings);
  if (settings.meddle) plugin.system("meddle", {.stage = "cleanup"}, meddle);
  if (settings.frames.empty()) return;
  plugin.backend([frames = settings.frames, rate = plugin.tick_rate(),
                  next = std::size_t{0}](holm::NextFrame& frame) mutable {
    frame.set_dt(static_cast<double>(frames[next].ticks) / rate);
    for (const Signal& signal : frames[next].signals) frame.send(signal);
    if (++next == frames.size()) frame.quit();
  });
}
