// What the package keeps in the world for itself. Clips go by name here, so that a save or a
// running game outlives a new export of the model.
#pragma once

#include "types.hpp"

/// How far the last tick has got in a clip.
struct Playhead {
  holm::String clip = {};
  double time = 0;
  bool is_fresh = true;    ///< It was put at its time, so a marker just there is still to come.
  bool has_ended = false;  ///< It stands at the end, or has passed it in the last tick.
};
HOLM_STRUCT(Playhead, clip, time, is_fresh, has_ended);

/// One of the clips that make up a pose.
struct ClipShare {
  holm::String clip = {};
  float time = 0;
  float step = 0;  ///< By which the last tick changed the time.
  float weight = 0;
  bool loops = false;
};
HOLM_STRUCT(ClipShare, clip, time, step, weight, loops);

/// Goes with an Animation.
struct Playback {
  Playhead head = {};
  holm::List<MixPoint> mix = {};
  std::array<ClipShare, 2> present = {};  ///< A clip, or the two of a mix.
  holm::List<ClipShare> fading = {};      ///< What played before, the oldest first.
  float fade = 1;  ///< The present weights count by this, and the fading ones by the rest of 1.
};
HOLM_COMPONENT(Playback, head, mix, present, fading, fade);
HOLM_ATTRIBUTE(Playback, "replicated");

/// Goes with a Frames.
struct FramesPlayback {
  Playhead head = {};
  holm::String image = {};  ///< What the sprite has got from a sheet, and so another may replace.
};
HOLM_COMPONENT(FramesPlayback, head, image);

/// On the target of a tween. Rollback then copies only such entities, and not the whole world.
struct Tweened {};
HOLM_COMPONENT(Tweened);

/// The run conditions of the systems that most ticks do not need. Each tick sets them anew.
struct Workload {
  bool has_animators = false;
  bool has_tweens = false;
  bool has_new_entities = false;
};
HOLM_RESOURCE(Workload, has_animators, has_tweens, has_new_entities);
HOLM_TRANSIENT(Workload);
