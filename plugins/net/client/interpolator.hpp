// A client shows interpolated fields a little in the past, between two values that the server has
// really had, so that packets which come unevenly still give even motion.
#pragma once

#include <cstdint>
#include <deque>
#include <holm/holm.hpp>
#include <map>
#include <vector>

#include "protocol/replicated_type.hpp"

/// The values of a component's interpolated floats.
using Pose = std::vector<double>;
Pose pose_of(const ReplicatedType& type, holm::Value component);

class Interpolator {
 public:
  explicit Interpolator(double delay_ticks) : delay_(delay_ticks) {}

  /// Begins an update. A snapshot ends all interpolation.
  void begin_update(std::uint64_t tick, bool is_snapshot);
  /// The component has just been given the server's value. It goes back to the pose that it had,
  /// and moves from there.
  void add_sample(const ReplicatedType& type, holm::Entity entity, holm::Value component,
                  const Pose& shown);
  void forget(const ReplicatedType& type, holm::Entity entity) { tracks_.erase({&type, entity}); }

  /// One tick. find(type, entity) gives the component, if the entity still has it.
  void advance(const std::function<holm::Value(const ReplicatedType&, holm::Entity)>& find);

 private:
  struct Sample {
    double tick;
    Pose pose;
  };

  double delay_;
  double latest_ = 0;    ///< The tick of the last update,
  double previous_ = 0;  ///< and of the one before.
  double shown_ = 0;
  bool has_update_ = false;
  std::map<std::pair<const ReplicatedType*, holm::Entity>, std::deque<Sample>> tracks_;
};
