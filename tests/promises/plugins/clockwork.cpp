// Packages that show when things run. The package's name chooses the systems.
//
//   rates            counts the runs at four rates
//   panel            logs what readers at different rates see, and steers the game
//   keeper, hoarder  have private state, and write each hook in the file "journal"
//
// The files in ../samples were written by `panel` and `keeper`, so their types must stay as they
// are.
#include <fstream>
#include <holm/holm.hpp>
#include <string>
#include <vector>

#include "tests/promises/plugins/clockwork_types.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace clockwork {

using Log = holm::List<std::int64_t>;

/// The codes of the keys that each reader has seen.
struct Heard {
  Log every_tick, every_tenth, every_frame, on_event, gated;
};

/// The values of the dials that each reader has seen change, or been told of.
struct Seen {
  Log before_writer, every_tenth, every_frame;
};

struct Turned {
  std::int64_t value = 0;
};

struct Link {
  holm::Entity other;
  holm::String name;
};

struct Recall {
  std::uint64_t runs = 0;
};

HOLM_RESOURCE(Runs, counts, seconds);
HOLM_EVENT(Key, code);
HOLM_EVENT(Turned, value);
HOLM_COMPONENT(Dial, number, value);
HOLM_COMPONENT(Link, other, name);
HOLM_RESOURCE(Door, open, jammed);
HOLM_RESOURCE(Frames, count, paused, dt, fraction);
HOLM_TRANSIENT(Frames);
HOLM_RESOURCE(Heard, every_tick, every_tenth, every_frame, on_event, gated);
HOLM_RESOURCE(Seen, before_writer, every_tenth, every_frame);
HOLM_RESOURCE(Recall, runs);

namespace {

using holm::promises::setting;
using holm::promises::trap;

// With $SLOW_ONLY set, just the first two.
void declare_rates(holm::Plugin& plugin) {
  const auto count = [](std::size_t nth) {
    return [nth](holm::Context& ctx, holm::Resource<Runs> runs) {
      ++runs->counts.at(nth);
      runs->seconds.at(nth) += ctx.dt();
    };
  };
  plugin.system("seven", {.tick = holm::Fixed(7)}, count(0));
  plugin.system("tenth", {.tick = holm::Every(0.1)}, count(1));
  if (!setting("SLOW_ONLY").empty()) return;
  plugin.system("thirty", {.tick = holm::Fixed(30)}, count(2));
  plugin.system("sixty", {.tick = holm::Fixed(60)}, count(3));
}

void append(Log& log, std::int64_t value) {
  std::vector<std::int64_t> values = log.to_vector();
  values.push_back(value);
  log = values;
}

auto listen(Log Heard::* log) {
  return [log](holm::Reader<Key> keys, holm::Resource<Heard> heard) {
    for (const Key& key : keys) append(*heard.*log, key.code);
  };
}

auto watch(Log Seen::* log) {
  return [log](holm::Query<const Dial, holm::Changed<Dial>> dials, holm::Resource<Seen> seen) {
    dials.each([&](const Dial& dial) {
      if (dial.value != 0) append(*seen.*log, dial.value);
    });
  };
}

void steer(holm::Context& ctx, std::string_view point) {
  const std::string action = trap(point, ctx.tick());
  if (action.starts_with("quit")) ctx.quit();
  if (action == "quit_and_die") std::abort();
  if (action == "pause") ctx.pause();
  if (action == "resume") ctx.resume();
  if (action == "hurry") ctx.set_time_scale(2);
  if (action == "reset") ctx.reset();
  if (action == "save") ctx.save("steered.save");
}

void turn(holm::Context& ctx, holm::Query<Dial> dials, holm::Writer<Turned> turned,
          holm::Commands& commands) {
  const auto value = static_cast<std::int64_t>(ctx.tick() + 1);
  dials.each([&](Dial& dial) {
    if (dial.number == ctx.tick() % kDials) dial.value = value;
  });
  turned.send({value});
  steer(ctx, "turn");
  if (trap("plant", ctx.tick()).empty()) return;
  for (const std::uint64_t number : {100, 101}) commands.spawn_scene("pair", Dial{number});
}

void draw(holm::Context& ctx, holm::Resource<Frames> frames, holm::Reader<Turned> turns,
          holm::Resource<Seen> seen) {
  *frames = {frames->count + 1, frames->paused + (ctx.paused() ? 1 : 0), ctx.dt(), ctx.fraction()};
  for (const Turned& turned : turns) append(seen->every_frame, turned.value);
  steer(ctx, "draw");
}

void declare_panel(holm::Plugin& plugin) {
  const holm::Fixed tenth(plugin.tick_rate() / 10);
  plugin.start([](holm::Commands& commands) {
    commands.spawn_batch(kDials, [](std::size_t number, Dial& dial) { dial.number = number; });
  });
  plugin.system("listen", listen(&Heard::every_tick));
  plugin.system("listen-slowly", {.tick = tenth}, listen(&Heard::every_tenth));
  plugin.system("listen-in-frames", {.tick = holm::Frame()}, listen(&Heard::every_frame));
  plugin.on<Key>("handle", [](const Key& key, holm::Resource<Heard> heard) {
    append(heard->on_event, key.code);
  });
  plugin.system("gated", {.when = {holm::Is(&Door::open, 1, 2), holm::IsNot(&Door::jammed, 1)}},
                listen(&Heard::gated));
  plugin.system("watch", {.stage = "input"}, watch(&Seen::before_writer));
  plugin.system("turn", {.stage = "movement"}, turn);
  plugin.system("watch-slowly", {.tick = tenth}, watch(&Seen::every_tenth));
  plugin.system("draw", {.tick = holm::Frame()}, draw);
}

// The private state is the number of runs. The world gets a copy, so it depends on that state.
void declare_keeper(holm::Plugin& plugin) {
  static std::uint64_t runs = 0;
  const auto note = [package = std::string(plugin.name())](const std::string& entry) {
    std::ofstream(setting("TRAPS") + "/journal", std::ios::app) << package << ' ' << entry << '\n';
  };
  plugin.create([note](holm::Resource<const Recall> recall) {
    note("create " + std::to_string(recall->runs));
    trap("create");
  });
  plugin.start([note] { note("start"); });
  plugin.system("count", [](holm::Context& ctx, holm::Resource<Recall> recall) {
    recall->runs = ++runs;
    trap("count", ctx.tick());
  });
  plugin.save([note] {
    note("save " + std::to_string(runs));
    return std::to_string(runs);
  });
  plugin.load([note](std::string_view state) {
    note("load " + std::string(state));
    runs = std::stoull(std::string(state));
    trap("load");
  });
  plugin.dispose([note] { note("dispose"); });
  if (plugin.name() == "hoarder") return;
  plugin.reset([note] {
    note("reset");
    runs = 0;
  });
}

}  // namespace
}  // namespace clockwork

HOLM_PLUGIN(plugin) {
  if (plugin.name() == "rates") clockwork::declare_rates(plugin);
  if (plugin.name() == "panel") clockwork::declare_panel(plugin);
  if (plugin.name() == "keeper" || plugin.name() == "hoarder") clockwork::declare_keeper(plugin);
}
