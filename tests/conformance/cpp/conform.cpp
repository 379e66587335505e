// The hooks and the backend.
#include "parts.hpp"

namespace {

void declare_start(holm::Plugin& plugin) {
  plugin.start([options = plugin.options<Options>(), rate = plugin.tick_rate()](
                   holm::Context& ctx, holm::Commands& commands, Notes notes) {
    std::puts("start");
    const holm::Batch bodies =
        commands.spawn_batch(options.bodies, [](int i, Position& position, Velocity& velocity) {
          position.x = static_cast<float>(i);
          velocity.x = static_cast<float>(i % 3);
        });
    note(ctx, notes, "start", {number(bodies[0]), number(bodies[options.bodies - 1])});
    std::vector<double> values(options.steps.begin(), options.steps.end());
    values.push_back(rate);
    note(ctx, notes, "options", values, options.greeting);
    trip("start");
  });
}

void declare_lifecycle(holm::Plugin& plugin) {
  plugin.create(
      [](holm::Query<const Position> bodies) { std::printf("create %zu\n", bodies.count()); });
  plugin.save([](holm::Context& ctx) {
    std::puts("save");
    return std::vector<std::uint8_t>{0x00, 0xff, static_cast<std::uint8_t>(ctx.tick())};
  });
  plugin.load([](std::string_view state) {
    std::printf("load ");
    for (const char byte : state) std::printf("%02x", static_cast<std::uint8_t>(byte));
    std::puts("");
  });
  plugin.reset([] { std::puts("reset"); });
  plugin.dispose([] { std::puts("dispose"); });

  plugin.migrate([](const OldHealth& old, Health& now) {
    now.percent = static_cast<std::uint8_t>(old.fraction * 100);
    trip("migrate");
  });
  plugin.migrate([](Score& now) { now.points += 1000; });
}

void next_frame(holm::NextFrame& frame) {
  if (frame.tick() == 3) trip("backend");
  frame.send(Ping{frame.flat_out() ? "flat out" : "frame"});
  frame.set_dt(0.1875);
  if (frame.tick() >= 6) frame.quit();
}

}  // namespace

HOLM_PLUGIN(plugin) {
  fuses = plugin.options<Options>().fuses.str();
  declare_start(plugin);
  declare_lifecycle(plugin);
  declare_systems(plugin);
  declare_orders(plugin);
  declare_extras(plugin);
  declare_worlds(plugin);
  plugin.backend(next_frame);
}
