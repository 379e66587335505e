#include "input_step.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace {

// The hysteresis keeps a jittering stick or trigger from pressing again and again.
constexpr float kPressAt = 0.5F;
constexpr float kReleaseBelow = 0.4F;

// Far beyond any real motion, and small enough that sums stay finite.
constexpr float kMaxMotion = 1e9F;

}  // namespace

InputStep::InputStep(const Input& last, const StickAxes& sticks, std::span<const Control> tapped,
                     std::vector<Action> actions, float dead_zone)
    : last_(last), sticks_(sticks), dead_zone_(dead_zone), actions_(std::move(actions)) {
  for (const Level& level : last.controls) {
    if (!is_motion(level.control)) levels_[level.control] = level.value;
  }
  for (const Control control : tapped) levels_.erase(control);
  for (const Action& before : last.actions) {
    const auto action = std::ranges::find(actions_, before.name, &Action::name);
    if (action != actions_.end()) {
      action->held = before.held;
      action->posted = before.posted;
    } else if (before.held) {
      actions_.push_back({.name = before.name, .held = true});  // Stays until it is released.
    }
  }
  first_actions_ = actions_;
  update_actions();
}

bool InputStep::apply(const Signal& signal) {
  const float value = std::isfinite(signal.value) ? signal.value : 0;
  switch (signal.kind) {
    case SignalKind::control:
      set(signal.control, value);
      break;
    case SignalKind::action: {
      const auto action = std::ranges::find(actions_, signal.action, &Action::name);
      if (action == actions_.end()) return false;
      action->posted = std::clamp(value, -1.0F, 1.0F);
      break;
    }
    case SignalKind::discard:
      actions_ = first_actions_;
      edges_.clear();
      peaks_.clear();
      std::erase_if(levels_, [](const auto& level) { return is_motion(level.first); });
      [[fallthrough]];
    case SignalKind::release_all:
      release_all();
      break;
  }
  update_actions();
  return true;
}

void InputStep::set(Control control, float value) {
  if (is_motion(control)) {
    value = std::clamp(level(control) + value, -kMaxMotion, kMaxMotion);
  } else {
    value = std::clamp(value, is_stick(control) || is_pointer(control) ? -1.0F : 0.0F, 1.0F);
  }
  if (is_stick(control)) return set_stick(control, value);
  set_level(control, is_trigger(control) ? past_dead_zone(value) : value);
}

// The dead zone is round, so the stick keeps its direction.
void InputStep::set_stick(Control control, float value) {
  constexpr auto kFirst = static_cast<std::size_t>(Control::pad_left_x);
  const std::size_t moved = static_cast<std::size_t>(control) - kFirst;
  sticks_.at(moved) = value;
  const std::size_t x = moved - moved % 2;
  const float push = std::sqrt(sticks_[x] * sticks_[x] + sticks_[x + 1] * sticks_[x + 1]);
  for (const std::size_t axis : {x, x + 1}) {
    set_level(static_cast<Control>(kFirst + axis),
              push > 0 ? sticks_[axis] / push * past_dead_zone(push) : 0);
  }
}

float InputStep::past_dead_zone(float push) const {
  return std::clamp((push - dead_zone_) / (1 - dead_zone_), 0.0F, 1.0F);
}

void InputStep::set_level(Control control, float value) {
  if (value == 0 || control == Control::none) {
    levels_.erase(control);
    return;
  }
  const bool was_at_rest = levels_.insert_or_assign(control, value).second;
  if (is_pointer(control) || (!was_at_rest && !peaks_.contains(control))) return;
  if (float& peak = peaks_[control]; std::abs(value) > std::abs(peak)) peak = value;
}

void InputStep::release_all() {
  std::erase_if(levels_, [](const auto& level) { return !is_pointer(level.first); });
  sticks_ = {};
  for (Action& action : actions_) action.posted = 0;
}

// The strongest push each way counts, so two keys on one action push no harder than one.
void InputStep::update_actions() {
  for (Action& action : actions_) {
    float forward = std::max(0.0F, action.posted);
    float back = std::max(0.0F, -action.posted);
    float pointer = 0;
    const auto push = [&](Control control, float amount) {
      if (is_pointer(control)) {
        pointer += amount;
      } else {
        forward = std::max(forward, amount);
        back = std::max(back, -amount);
      }
    };
    for (const Control control : action.controls) push(control, level(control));
    for (const Control control : action.negative) push(control, -level(control));

    action.value = forward - back + pointer;
    const bool held = std::abs(forward - back) >= (action.held ? kReleaseBelow : kPressAt);
    if (held == action.held) continue;
    action.held = held;
    ++(held ? action.pressed : action.released);
    edges_.push_back({action.name, held});
  }
}

float InputStep::level(Control control) const {
  const auto found = levels_.find(control);
  return found == levels_.end() ? 0 : found->second;
}

std::vector<Control> InputStep::taps() const {
  std::vector<Control> taps;
  for (const auto& [control, peak] : peaks_) {
    if (!levels_.contains(control)) taps.push_back(control);
  }
  return taps;
}

Input InputStep::result() const {
  std::map<Control, float> shown = levels_;
  shown.insert(peaks_.begin(), peaks_.end());
  std::vector<Level> controls;
  controls.reserve(shown.size());
  for (const auto& [control, value] : shown) controls.push_back({control, value});

  Input input = last_;
  if (!std::ranges::equal(actions_, input.actions)) input.actions = actions_;
  if (!std::ranges::equal(controls, input.controls)) input.controls = controls;
  return input;
}

std::vector<Signal> without_discarded_presses(std::span<const Signal> signals) {
  std::vector<Signal> kept;
  std::map<Control, std::vector<std::size_t>> presses;  // Their positions in `kept`.
  for (const Signal& signal : signals) {
    if (signal.kind == SignalKind::discard && signal.control != Control::none) {
      const std::vector<std::size_t>& earlier = presses[signal.control];
      if (signal.value >= 1 && signal.value <= static_cast<double>(earlier.size())) {
        kept[earlier[earlier.size() - static_cast<std::size_t>(signal.value)]].control =
            Control::none;
      }
      continue;
    }
    if (signal.kind == SignalKind::control && signal.value >= kPressAt) {
      presses[signal.control].push_back(kept.size());
    }
    kept.push_back(signal);
  }
  return kept;
}
