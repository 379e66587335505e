#include "kernel/runtime/headless.hpp"

#include "absl/strings/str_format.h"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

bool is_over(const Game& game) {
  return game.is_stopping() || (game.spec().has_ticks() && game.ticks() >= game.spec().ticks());
}

void play_flat_out(Game& game) {
  // Looking up after every tick would be a large part of the cost of a small one.
  constexpr std::chrono::milliseconds kLongestStretch{1};
  while (!is_over(game)) {
    const Instant until = steady_clock::now() + kLongestStretch;
    while (!is_over(game) && steady_clock::now() < until) game.tick();
    game.wait(until);
  }
}

void play_paced(Game& game) {
  ecs::Clock& clock = game.clock();
  std::chrono::nanoseconds reported{};
  for (Instant last = steady_clock::now(); !is_over(game);) {
    game.wait(last + clock.until_next_tick());
    const Instant now = steady_clock::now();
    for (auto due = clock.advance(now - std::exchange(last, now)); due > 0 && !is_over(game);
         --due) {
      game.tick();
      if (due > 1) game.wait(now);
    }
    // Ever more rarely, so that a game that is always too slow does not fill the console.
    if (clock.dropped() > 2 * reported) {
      reported = clock.dropped();
      game.console().report(
          absl::StrFormat("the game cannot keep up with real time, and has dropped %.2f s of it",
                          std::chrono::duration<double>(reported).count()));
    }
  }
}

}  // namespace

void play_headless(Game& game) {
  if (game.spec().paced()) {
    play_paced(game);
  } else {
    play_flat_out(game);
  }
}

}  // namespace holm::kernel
