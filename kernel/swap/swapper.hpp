// Swaps, one after another. A PendingBuild gets ready beside the game, and takes over between two
// frames as a SwapTrial. The first frame with a tick either confirms that, or is played again by
// the former processes. The trial then goes on without those processes; see fallbacks.hpp.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "kernel/swap/swap_trial.hpp"
#include "kernel/transport/reply.hpp"

namespace holm::kernel {

class Swapper {
 public:
  explicit Swapper(GameInstance& game) : game_(game) {}

  void request(const v1::GameSpec& spec, const Reply<v1::SwapReply>& reply);
  /// Acts on what has happened to the next build, and says whether it is ready to take over.
  bool advance();
  /// When advance() must be called even if nothing happens.
  [[nodiscard]] Instant next_deadline() const;
  /// Between frames: lets a build that is ready take over. That may end any slot. If `is_paused`,
  /// no tick is coming, so the tool hears of the swap before its trial.
  void take_over_if_ready(bool is_paused);

  /// Whether a swap has failed before its first tick was over, so that the frame is to be given up.
  [[nodiscard]] bool has_failed_first_tick() const { return trial_ && !trial_->status().ok(); }
  /// After the systems of a frame. If it has rolled a swap back, it returns the posts that are to
  /// be applied again, before the systems run again.
  std::optional<std::vector<v1::Post>> end_first_tick(const v1::PlayedFrame& frame,
                                                      const std::vector<PostResult>& results);
  /// For a build that has failed its trial after its first tick. Returns whether the world has
  /// gone back too.
  bool fall_back();
  /// After each frame: ends the trials of builds whose systems have all committed.
  void drop_proven();
  /// For a world that begins anew.
  void forget_world();
  /// Before a load, which may add types: a swap on trial stays, and one on its way begins again.
  void settle();

  /// Whether a swap has given any type another layout.
  [[nodiscard]] bool has_changed_layouts() const { return has_changed_layouts_; }

 private:
  struct Request {
    v1::GameSpec spec;
    std::size_t digest;
    Reply<v1::SwapReply> reply;
  };

  absl::Status take_over(const Request& request);
  void announce();
  void confirm();
  std::vector<v1::Post> roll_back();
  void mark_trials();

  GameInstance& game_;
  std::deque<Request> requests_;
  std::optional<PendingBuild> pending_;  // For the first of those.
  std::optional<SwapTrial> trial_;
  std::size_t trial_digest_ = 0;      // So that the same request again does not end the trial.
  Reply<v1::SwapReply> trial_reply_;  // Null once it has been called.
  Fallbacks fallbacks_;
  bool has_changed_layouts_ = false;
};

}  // namespace holm::kernel
