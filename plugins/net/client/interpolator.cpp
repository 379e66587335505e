#include "interpolator.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace {

// The shown tick closes this share of its error at each update, or jumps if it is further off.
constexpr double kPull = 0.05;
constexpr double kMostDrift = 30;

void strike(const Replicated& type, holm::Value component, const Pose& pose) {
  auto* data = const_cast<std::byte*>(component.bytes().data());
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const auto narrow = static_cast<float>(pose[i]);
    const Glide& glide = type.glides[i];
    if (glide.shape->kind == holm::Kind::kF32) {
      std::memcpy(data + glide.offset, &narrow, sizeof(narrow));
    } else {
      std::memcpy(data + glide.offset, &pose[i], sizeof(double));
    }
  }
}

Pose between(const Replicated& type, Pose from, const Pose& to, double share) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    const double way = to[i] - from[i];
    from[i] += share * (type.glides[i].is_angle ? std::remainder(way, 360.0) : way);
  }
  return from;
}

}  // namespace

Pose pose_of(const Replicated& type, holm::Value component) {
  auto* data = const_cast<std::byte*>(component.bytes().data());
  Pose pose;
  pose.reserve(type.glides.size());
  for (const Glide& glide : type.glides)
    pose.push_back(holm::Value(*glide.shape, data + glide.offset, false).as_number());
  return pose;
}

void Motion::hear(std::uint64_t tick, bool is_snapshot) {
  previous_ = std::exchange(latest_, static_cast<double>(tick));
  has_news_ = true;
  if (!is_snapshot) return;
  tracks_.clear();
  shown_ = latest_ - delay_;
}

void Motion::follow(const Replicated& type, holm::Entity entity, holm::Value component,
                    const Pose& shown) {
  std::deque<Sample>& track = tracks_[{&type, entity}];
  // It has stood still until the last update.
  if (track.empty() || track.back().tick < previous_)
    track.push_back({previous_, track.empty() ? shown : track.back().pose});
  if (track.back().tick >= latest_) track.pop_back();
  track.push_back({latest_, pose_of(type, component)});
  // A client that is paused takes none away.
  while (track.size() > 2 && track[1].tick < latest_ - delay_ - kMostDrift) track.pop_front();
  strike(type, component, shown);
}

void Motion::advance(const std::function<holm::Value(const Replicated&, holm::Entity)>& find) {
  shown_ += 1;
  if (std::exchange(has_news_, false)) {
    const double error = latest_ - delay_ - shown_;
    shown_ += std::abs(error) > kMostDrift ? error : error * kPull;
  }
  shown_ = std::min(shown_, latest_);

  for (auto at = tracks_.begin(); at != tracks_.end();) {
    const auto& [type, entity] = at->first;
    std::deque<Sample>& track = at->second;
    while (track.size() > 1 && track[1].tick <= shown_) track.pop_front();
    const holm::Value component = find(*type, entity);
    if (component && track.size() == 1) strike(*type, component, track[0].pose);
    if (!component || track.size() == 1) {
      at = tracks_.erase(at);
      continue;
    }
    const double share = std::max(0.0, shown_ - track[0].tick) / (track[1].tick - track[0].tick);
    strike(*type, component, between(*type, track[0].pose, track[1].pose, share));
    ++at;
  }
}
