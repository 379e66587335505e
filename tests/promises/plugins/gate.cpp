// Takes one byte from the pipe $GATE in every tick, which lets a test meter out the ticks. Once the
// test has closed the pipe, it waits no more.
#include <fcntl.h>
#include <unistd.h>

#include <holm/holm.hpp>
#include <stdexcept>

#include "tests/promises/plugins/trap.hpp"

HOLM_PLUGIN(plugin) {
  const int gate = ::open(holm::promises::setting("GATE").c_str(), O_RDONLY | O_CLOEXEC);
  plugin.system("wait", {.stage = "input"}, [gate](holm::Context& ctx) {
    holm::promises::trap("wait", ctx.tick());
    char permit = 0;
    if (::read(gate, &permit, 1) < 0) throw std::runtime_error("cannot read the gate");
  });
}
