#include "playhead.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace {

// In one tick. Further laps send no events.
constexpr int kMostLaps = 256;

/// Sends those after `from`, up to and with `to`, in the order in which they are met.
void pass_markers(double from, double to, bool includes_from, const Timeline& timeline,
                  const ClipEvents& events) {
  const double direction = timeline.speed < 0 ? -1 : 1;
  std::vector<std::pair<double, const Marker*>> met;
  for (const Marker& marker : events.markers) {
    if (!marker.clip.empty() && marker.clip != timeline.clip) continue;
    const double at = std::clamp(marker.time / timeline.seconds_in_unit, 0.0, timeline.length);
    const double ahead = (at - from) * direction;
    const bool is_ahead = ahead > kTimeTolerance || (includes_from && ahead >= -kTimeTolerance);
    if (is_ahead && (at - to) * direction <= kTimeTolerance) met.emplace_back(ahead, &marker);
  }
  std::ranges::sort(met);
  for (const auto& [ahead, marker] : met)
    events.passed.send({events.entity, timeline.clip, marker->name});
}

}  // namespace

double time_within(double time, double length, bool loops) {
  if (time >= 0 && time <= length) return time;
  if (!std::isfinite(time) || length <= 0) return 0;
  if (!loops) return std::clamp(time, 0.0, length);
  return std::fmod(time, length) + (time < 0 ? length : 0);
}

void restart(Playhead& head, const holm::String& clip, double& time) {
  if (time == head.time) time = 0;
  head = {.clip = clip, .time = time};
}

double advance(Playhead& head, double& time, double seconds, const Timeline& timeline,
               const ClipEvents& events) {
  const double length = timeline.length;
  const double direction = timeline.speed < 0 ? -1 : 1;
  const double start = direction > 0 ? 0 : length;
  const double end = length - start;
  if (time != head.time) head = {.clip = head.clip};
  double at = head.is_fresh && time == 0 ? start : time_within(time, length, timeline.loops);
  time = head.time = at;

  const double distance = std::abs(finite_or_zero(timeline.speed * seconds));
  head.has_ended = head.has_ended && !timeline.loops && at == end;
  if (distance == 0) return 0;
  if (timeline.loops && length < 4 * kTimeTolerance) {
    head.has_ended = true;
    return 0;
  }
  bool includes_start = std::exchange(head.is_fresh, false);
  if (at == end && !includes_start) {
    head.has_ended = !timeline.loops;
    if (!timeline.loops) return 0;
    at = start;
    includes_start = true;
  }

  double left = distance;
  for (int laps = 1; left >= std::abs(end - at) - kTimeTolerance; ++laps) {
    pass_markers(at, end, includes_start, timeline, events);
    events.ended.send({events.entity, timeline.clip, timeline.loops});
    head.has_ended = true;
    if (!timeline.loops) {
      time = head.time = end;
      return end - at;
    }
    left = std::max(left - std::abs(end - at), 0.0);
    if (laps == kMostLaps) left = std::fmod(left, length);
    at = start;
    includes_start = true;
  }
  time = head.time = at + direction * left;
  pass_markers(at, time, includes_start, timeline, events);
  return direction * distance;
}
