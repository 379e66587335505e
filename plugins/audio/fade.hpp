#pragma once

#include <algorithm>
#include <cmath>

/// A level that goes to its target at an even pace.
class Fade {
 public:
  explicit Fade(float level) : level_(level), target_(level) {}

  [[nodiscard]] float level() const { return level_; }
  [[nodiscard]] float target() const { return target_; }
  [[nodiscard]] float seconds_left() const { return seconds_left_; }

  void go_to(float target, float seconds) {
    target_ = target;
    seconds_left_ = seconds;
    advance(0);
  }

  void advance(float seconds) {
    level_ =
        seconds < seconds_left_ ? std::lerp(level_, target_, seconds / seconds_left_) : target_;
    seconds_left_ = std::max(seconds_left_ - seconds, 0.0F);
  }

 private:
  float level_;
  float target_;
  float seconds_left_ = 0;
};
