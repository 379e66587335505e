#pragma once

#include <map>
#include <vector>

#include "types.hpp"

/// One player's input over one tick or one frame. Actions are worked out anew after every signal,
/// so a press counts however short it is.
class Step {
 public:
  struct Edge {
    holm::String action;
    bool pressed = false;  ///< Or else released.
  };

  /// Goes on from `last`. `actions` are at rest, and bound as they are now.
  Step(const Input& last, std::vector<Action> actions, float dead_zone);

  /// False, with nothing done, if the signal names an action that the player lacks.
  bool apply(const Signal& signal);

  /// In the order in which they happened.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  /// Keeps the lists of `last` that are still true, so an idle player changes nothing in the world.
  [[nodiscard]] Input result() const;

 private:
  void set(Control control, float value);
  void release_all();
  void settle();
  [[nodiscard]] float level(Control control) const;

  Input last_;
  float dead_zone_;
  std::vector<Action> actions_;
  std::vector<Action> first_actions_;  ///< What a discard goes back to.
  std::map<Control, float> levels_;    ///< None is zero.
  std::vector<Edge> edges_;
};
