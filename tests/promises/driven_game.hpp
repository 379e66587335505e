// A running game whose frames the test gives one by one, through plugins/backend.cpp.
#pragma once

#include <chrono>
#include <vector>

#include "tests/promises/rigged_game.hpp"

namespace holm::promises {

class DrivenGame : public harness::Kernel {
 public:
  /// The game ticks at 100 Hz, so that a tick is a whole number of nanoseconds.
  static constexpr std::chrono::milliseconds kTick{10};

  /// `game` has the package `backend`. Returns once that waits for its first frame.
  explicit DrivenGame(RiggedGame& game);

  /// Returns once the kernel has asked for the next frame.
  void frame(std::chrono::nanoseconds length, const std::vector<v1::Post>& posts = {});
  /// Ends the game with an empty frame.
  harness::Ending finish();

  std::uint64_t tick() { return control().status().tick(); }

 private:
  void give(const v1::Frame& frame);
  void await_request();

  const harness::TemporaryFolder& folder_;
  int given_ = 0;
};

}  // namespace holm::promises
