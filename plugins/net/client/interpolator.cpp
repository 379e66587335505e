#include "interpolator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtc/quaternion.hpp>
#include <glm/gtx/euler_angles.hpp>

namespace {

// The shown tick closes this share of its error at each update, or jumps if it is further off.
constexpr double kCorrectionRate = 0.05;
constexpr double kMaxDrift = 30;

void write_pose(const ReplicatedType& type, holm::Value component, const Pose& pose) {
  auto* data = const_cast<std::byte*>(component.bytes().data());
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const auto narrow = static_cast<float>(pose[i]);
    const InterpolatedField& field = type.interpolated[i];
    if (field.shape->kind == holm::Kind::kF32) {
      std::memcpy(data + field.offset, &narrow, sizeof(narrow));
    } else {
      std::memcpy(data + field.offset, &pose[i], sizeof(double));
    }
  }
}

/// From a pitch, a yaw and a roll in degrees.
glm::dquat rotation_at(const Pose& pose, std::size_t first) {
  const glm::dvec3 angles = glm::radians(glm::dvec3(pose[first], pose[first + 1], pose[first + 2]));
  return glm::quat_cast(glm::eulerAngleYXZ(angles.y, angles.x, angles.z));
}

Pose interpolate(const ReplicatedType& type, const Pose& from, const Pose& to, double fraction) {
  Pose between = from;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const double delta = to[i] - from[i];
    between[i] += fraction * (type.interpolated[i].is_angle ? std::remainder(delta, 360.0) : delta);
  }
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!type.interpolated[i].begins_rotation) continue;
    // With one angle changing, the turn is right already, and in the server's own numbers.
    const auto differs = [&](std::size_t n) { return from[n] != to[n]; };
    if (std::ranges::count_if(std::array{i, i + 1, i + 2}, differs) < 2) continue;
    const glm::dquat rotation = glm::slerp(rotation_at(from, i), rotation_at(to, i), fraction);
    glm::extractEulerAngleYXZ(glm::mat4_cast(rotation), between[i + 1], between[i], between[i + 2]);
    for (std::size_t n = i; n < i + 3; ++n) between[n] = glm::degrees(between[n]);
  }
  return between;
}

}  // namespace

Pose pose_of(const ReplicatedType& type, holm::Value component) {
  auto* data = const_cast<std::byte*>(component.bytes().data());
  Pose pose;
  pose.reserve(type.interpolated.size());
  for (const InterpolatedField& field : type.interpolated)
    pose.push_back(holm::Value(*field.shape, data + field.offset, false).as_number());
  return pose;
}

void Interpolator::begin_update(std::uint64_t tick, bool is_snapshot) {
  previous_ = std::exchange(latest_, static_cast<double>(tick));
  has_update_ = true;
  if (!is_snapshot) return;
  tracks_.clear();
  shown_ = latest_ - delay_;
}

void Interpolator::add_sample(const ReplicatedType& type, holm::Entity entity,
                              holm::Value component, const Pose& shown) {
  std::deque<Sample>& track = tracks_[{&type, entity}];
  // It has stood still until the last update.
  if (track.empty() || track.back().tick < previous_)
    track.push_back({previous_, track.empty() ? shown : track.back().pose});
  if (track.back().tick >= latest_) track.pop_back();
  track.push_back({latest_, pose_of(type, component)});
  // A paused client never calls advance(), so the track is bounded here.
  while (track.size() > 2 && track[1].tick < latest_ - delay_ - kMaxDrift) track.pop_front();
  write_pose(type, component, shown);
}

void Interpolator::advance(
    const std::function<holm::Value(const ReplicatedType&, holm::Entity)>& find) {
  shown_ += 1;
  if (std::exchange(has_update_, false)) {
    const double error = latest_ - delay_ - shown_;
    shown_ += std::abs(error) > kMaxDrift ? error : error * kCorrectionRate;
  }
  shown_ = std::min(shown_, latest_);

  for (auto at = tracks_.begin(); at != tracks_.end();) {
    const auto& [type, entity] = at->first;
    std::deque<Sample>& track = at->second;
    while (track.size() > 1 && track[1].tick <= shown_) track.pop_front();
    const holm::Value component = find(*type, entity);
    if (component && track.size() == 1) write_pose(*type, component, track[0].pose);
    if (!component || track.size() == 1) {
      at = tracks_.erase(at);
      continue;
    }
    const double fraction = std::max(0.0, shown_ - track[0].tick) / (track[1].tick - track[0].tick);
    write_pose(*type, component, interpolate(*type, track[0].pose, track[1].pose, fraction));
    ++at;
  }
}
