// One game, from its spec to its outcome. One thread drives it: start(), then play() and wait() as
// the frame loop sees fit, then finish().
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "holm/v1/game.pb.h"
#include "kernel/game/game_loader.hpp"
#include "kernel/game/game_saver.hpp"
#include "kernel/game/launcher.hpp"
#include "kernel/game/pacing.hpp"
#include "kernel/swap/swapper.hpp"

namespace holm::kernel {

/// How tools reach into a game. kernel/control fills it in.
struct Tooling {
  grpc::Service* service = nullptr;
  /// Answers the requests that wait, and says whether there were any.
  std::function<bool()> serve = [] { return false; };
  /// Only those that need no committed world.
  std::function<void()> serve_urgent = [] {};
  std::function<void(Runner&)> instrument = [](Runner&) {};
};

class Game {
 public:
  /// Listens, and starts nothing yet.
  explicit Game(v1::GameSpec spec, Tooling tooling = {});

  /// See Launcher::launch.
  absl::Status start();
  /// Applies the posts, runs the ticks and then the frame systems. Returns what became of each
  /// post.
  std::vector<PostResult> play(const v1::PlayedFrame& frame);
  /// One tick, outside any frame.
  void tick();
  /// Between frames: answers control requests and looks after the plugins. Returns when something
  /// has happened, or at `deadline`.
  void wait(Instant deadline);
  /// Saves if the spec says so, and runs the dispose hooks.
  [[nodiscard]] v1::Outcome finish();

  /// Whether a debugger, or the want of a guest, may be why the last frame took `elapsed`.
  bool was_held(std::chrono::nanoseconds elapsed);
  /// From now on the input is live.
  void end_replay();

  v1::GameStatus status(bool with_hash = true);
  /// Whether a run was skipped, or a plugin quarantined.
  [[nodiscard]] bool has_given_up();
  [[nodiscard]] bool has_errors();

  [[nodiscard]] const v1::GameSpec& spec() const { return instance_.spec; }
  [[nodiscard]] std::uint64_t ticks() const { return instance_.ticks(); }
  [[nodiscard]] const ecs::World& world() const { return instance_.world(); }
  /// Also while they start.
  PluginSlots& slots() { return launcher_.slots(); }
  /// The recording that is playing; null if none is.
  Replay* replay() { return replay_ ? &*replay_ : nullptr; }
  Host& host() { return host_; }
  Console& console() { return host_.console; }
  GameInstance& instance() { return instance_; }
  Pacing& pacing() { return pacing_; }
  PostReader& posts() { return posts_; }
  Swapper& swapper() { return swapper_; }
  GameSaver& saver() { return saver_; }
  SceneChanger& scenes() { return scenes_; }
  SettingsStore& settings() { return settings_; }

 private:
  void run_systems(const v1::PlayedFrame& frame);
  /// Both are false if it was left unfinished, for a swap to be rolled back.
  bool run_tick();
  bool run(BoundPlan::Part part);
  void reset(std::uint64_t seed);
  absl::Status load(const v1::Post::Load& post);
  absl::Status change_scene(const v1::Post::ChangeScene& post);
  void switch_to_guests();
  bool serve_while_held();

  Tooling tooling_;
  Host host_;
  GameInstance instance_;
  std::optional<Replay> replay_;
  PostReader posts_{
      instance_,
      {[this](std::uint64_t seed) { reset(seed); }, [this](const auto& post) { return load(post); },
       [this](const auto& post) { return change_scene(post); }}};
  SettingsStore settings_{instance_};
  SceneChanger scenes_{instance_, posts_};
  Launcher launcher_{instance_, posts_, settings_, replay_};
  Pacing pacing_;
  Swapper swapper_{instance_};
  GameSaver saver_{instance_, posts_, scenes_};
  GameLoader loader_{instance_, posts_, settings_, swapper_};
  bool is_held_ = false;
  bool was_held_ = false;
};

}  // namespace holm::kernel
