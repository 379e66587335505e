#pragma once

#include <map>
#include <span>
#include <vector>

#include "types.hpp"

/// One player's input over one tick or one frame. Actions are worked out anew after every signal,
/// so a press counts however short it is.
class InputStep {
 public:
  struct Edge {
    holm::String action;
    bool pressed = false;  ///< Or else released.
  };

  /// Goes on from `last`, in which the controls `tapped` are at rest though it lists them.
  /// `actions` are at rest, and bound as they are now.
  InputStep(const Input& last, const StickAxes& sticks, std::span<const Control> tapped,
            std::vector<Action> actions, float dead_zone);

  /// False, with nothing done, if the signal names an action that the player lacks.
  bool apply(const Signal& signal);

  /// In the order in which they happened.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  /// The controls that have left their rest and are back at it.
  [[nodiscard]] std::vector<Control> taps() const;
  /// Keeps the lists of `last` that are still true, so an idle player changes nothing in the world.
  [[nodiscard]] Input result() const;
  [[nodiscard]] const StickAxes& sticks() const { return sticks_; }

 private:
  void set(Control control, float value);
  void set_stick(Control control, float value);
  void set_level(Control control, float value);
  [[nodiscard]] float past_dead_zone(float push) const;
  void release_all();
  void update_actions();
  [[nodiscard]] float level(Control control) const;

  Input last_;
  StickAxes sticks_;
  float dead_zone_;
  std::vector<Action> actions_;
  std::vector<Action> first_actions_;  ///< What a discard goes back to.
  std::map<Control, float> levels_;    ///< None is zero.
  std::map<Control, float> peaks_;     ///< Of those that have left their rest in this step.
  std::vector<Edge> edges_;
};

/// One player's signals, less each discard that names a control, and the press that it means.
std::vector<Signal> without_discarded_presses(std::span<const Signal> signals);
