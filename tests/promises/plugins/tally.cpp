// A plugin whose every run leaves traces that a test can count: in a column, a resource, a string,
// a spawn, a despawn and an event.
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <holm/holm.hpp>
#include <string>
#include <thread>

#include "tests/promises/plugins/order.hpp"
#include "tests/promises/plugins/tally_types.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace tally {

struct Label {
  holm::String text;
  holm::Entity carrier;
};

HOLM_COMPONENT(Count, value);
HOLM_COMPONENT(Stock, value);
HOLM_COMPONENT(Frozen);
HOLM_COMPONENT(Mark, tick);
HOLM_EVENT(Tock, tick);
HOLM_RESOURCE(Totals, starts, runs);
HOLM_RESOURCE(Heard, tocks, ticks);
HOLM_RESOURCE(Label, text, carrier);
HOLM_MESSAGE(Order, value, note);

namespace {

using holm::promises::setting;
using holm::promises::trap;

constexpr std::uint64_t kGarbage = 0xdeadbeefdeadbeef;

// The actions that need the column.
void misbehave(const std::string& action, Count& count) {
  volatile std::uint64_t* at = &count.value;
  if (action == "overrun") {
    for (;;) *at++ = kGarbage;
  }
  if (action == "underrun") {
    for (;;) *at-- = kGarbage;
  }
  if (action == "leave_a_thread") {
    std::thread([at] {
      holm::promises::await("idle");
      *at = kGarbage;
      std::raise(SIGKILL);
    }).detach();
  }
  if (action == "kill_wrapper") {
    // Nothing but the kernel is to end this process.
    ::prctl(PR_SET_PDEATHSIG, 0);
    ::kill(::getppid(), SIGKILL);
  }
  if (action == "kill_wrapper" || action == "write_forever") {
    for (;;) *at = kGarbage;
  }
}

void start(holm::Commands& commands, holm::Resource<Totals> totals) {
  ++totals->starts;
  commands.spawn_batch(setting("ROWS", kRows), Count{}, Stock{});
  trap("start");
  commands.spawn_batch(kFrozenRows, Count{kFrozenCount}, Frozen{});
}

void count(holm::Context& ctx, holm::Query<Count, holm::Without<Frozen>> counts,
           holm::Resource<Totals> totals, holm::Resource<Label> label, holm::Commands& commands,
           holm::Writer<Tock> tocks) {
  ++totals->runs;
  label->text = label->text.str().substr(label->text.size() > 60 ? 1 : 0) + "x";
  if (label->carrier) commands.despawn(label->carrier);
  label->carrier = commands.spawn();
  commands.spawn(Mark{ctx.tick()});
  tocks.send({ctx.tick()});

  std::size_t done = 0;
  counts.each([&](Count& one) {
    if (done++ == counts.count() / 2) misbehave(trap("count", ctx.tick()), one);
    ++one.value;
  });
}

void hear(const Tock& tock, holm::Resource<Heard> heard) {
  ++heard->tocks;
  if (tock.tick < 64) heard->ticks |= std::uint64_t{1} << tock.tick;
  trap("hear", tock.tick);
}

}  // namespace
}  // namespace tally

HOLM_PLUGIN(plugin) {
  holm::promises::trap("declare");
  plugin.start(tally::start);
  plugin.system("count", {.stage = "movement"}, tally::count);
  plugin.on<tally::Tock>("hear", tally::hear);
}
