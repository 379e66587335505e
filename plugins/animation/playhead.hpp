// Time in a clip, for models and sheets alike.
#pragma once

#include <cmath>

#include "state.hpp"

/// In seconds. A sum of ticks that comes this near to a moment has reached it.
inline constexpr double kTimeTolerance = 1e-6;

inline double finite_or_zero(double number) { return std::isfinite(number) ? number : 0; }

/// Brings any time into the clip.
double time_within(double time, double length, bool loops);

/// What a playhead moves along.
struct Timeline {
  double length = 0;
  bool loops = false;
  double speed = 1;
  holm::String clip = {};  ///< Whose markers count, and which the events name.
  double seconds_in_unit = 1;
};

struct ClipEvents {
  holm::Entity entity;
  holm::List<Marker> markers;
  holm::Writer<MarkerPassed> passed;
  holm::Writer<ClipEnded> ended;
};

/// Starts over with another clip. `time` is the user's field: if they have just set it, it stays.
void restart(Playhead& head, const holm::String& clip, double& time);

/// Moves the head and `time` on by so many seconds, and gives the distance along the timeline.
double advance(Playhead& head, double& time, double seconds, const Timeline& timeline,
               const ClipEvents& events);
