// How loud each bus is now.
#pragma once

#include "fade.hpp"
#include "frame.hpp"

class Buses {
 public:
  void apply(const AudioFrame& frame);
  void advance(float seconds);
  /// With that of every bus that it leads through.
  [[nodiscard]] float gain(std::string name) const;

 private:
  struct State {
    BusSettings settings;
    Fade volume{1};
  };

  std::map<std::string, State> buses_;
  std::map<std::string, float> player_volumes_;
  bool has_begun_ = false;  ///< A bus that is quiet from the first frame does not fade to that.
};
