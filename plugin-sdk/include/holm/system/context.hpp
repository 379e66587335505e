#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "holm/data/entity.hpp"
#include "holm/data/random.hpp"
#include "holm/layout/entity.hpp"
#include "holm/system/detail/parameter.hpp"

namespace holm {
namespace detail {
class Run;
}

/// A system parameter, taken by reference: what a run knows besides its data.
class Context {
 public:
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Seconds: the period of a fixed system, the real length of the frame for a frame system, and
  /// one tick for any other.
  [[nodiscard]] float dt() const { return static_cast<float>(dt_); }

  /// The number of ticks completed: 0 in the start hook and in the first tick.
  [[nodiscard]] std::uint64_t tick() const { return tick_; }

  /// In a frame system: how far game time is from the last tick to the next, in [0, 1).
  [[nodiscard]] float fraction() const { return fraction_; }

  /// In a frame system: whether the game is paused.
  [[nodiscard]] bool paused() const { return paused_; }

  /// Depends only on the game's seed, the system and its number of committed runs, so a repeated
  /// run draws the same numbers. Inside par_each, use rng().fork(entity).
  [[nodiscard]] Random& rng() { return rng_; }

  /// Whether the entity lived when this run began.
  [[nodiscard]] bool alive(Entity entity) const {
    return layout::find_slot(slots_, entity.id()) != nullptr;
  }

  /// The player that this call is for. Throws std::logic_error unless the system is per_player.
  [[nodiscard]] Entity player() const;

  /// In a manual system: which argument of the batch this call is for, from 0. Work that the whole
  /// batch shares can be done for the first.
  [[nodiscard]] std::size_t argument_index() const { return argument_index_; }

  /// Ends the run of a manual system, by an exception that the SDK catches. Nothing that the run
  /// did is kept, its transaction is undone, and whoever asked gets the reason. It is no fault.
  [[noreturn]] void refuse(std::string_view reason);

  // The rest control the game. They take effect if the run commits.

  /// Ends the game after this frame.
  void quit();
  /// The same, with a message for the user and the exit status 1.
  void quit(std::string_view complaint);
  /// A paused game has frames but no ticks, so it takes a frame system to resume it.
  void pause();
  void resume();
  /// Seconds of game time in a real second: above 0, and at most 100.
  void set_time_scale(double scale);
  /// Begins a new world from the game's scene, in the next frame.
  void reset();
  /// Saves the game after this frame. The path is relative to the game's folder, or begins with
  /// "user:" for the user's. A holm::SaveOutcome follows.
  void save(std::string_view path);
  /// The same, with a label for a list of saves.
  void save(std::string_view path, std::string_view label);
  /// Replaces the world by a saved one after this frame. A holm::LoadOutcome follows.
  void load(std::string_view path);
  /// A holm::SaveList follows.
  void list_saves(std::string_view folder);
  /// Despawns all entities but those with core.Keep, and spawns the scene. With a fade, of up to
  /// 60 seconds, that waits for so long. A holm::SceneOutcome follows.
  void change_scene(std::string_view scene, double fade = 0);

 private:
  friend detail::Run;
  explicit Context(detail::Run& run) : run_(&run) {}

  detail::Run* run_;
  double dt_ = 0;
  std::uint64_t tick_ = 0;
  float fraction_ = 0;
  bool paused_ = false;
  Entity player_;
  std::size_t argument_index_ = 0;
  Random rng_{0};
  std::span<const layout::Slot> slots_;
};

template <>
struct detail::Bind<Context> {
  static constexpr Parameter kParameter{ParameterKind::kContext};
  static Context& make(Argument argument) { return *static_cast<Context*>(argument.data); }
};

}  // namespace holm
