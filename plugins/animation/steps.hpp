// The steps of animation, in the order in which they run.
#pragma once

#include "schedule.hpp"

/// Animator to Animation and Frames.
void declare_states(Schedule& schedule);
/// Animation to Playback, and the events of clips.
void declare_playback(Schedule& schedule);
/// Frames to Sprite.
void declare_frames(Schedule& schedule, holm::Plugin& plugin);
void declare_tweens(Schedule& schedule, const holm::Plugin& plugin);
/// Playback to Posture. It is the one step that a network client runs too.
void declare_postures(Schedule& schedule);
/// These three go from Posture to Transform.
void declare_root_motion(Schedule& schedule, const holm::Plugin& plugin);
void declare_prefab_nodes(Schedule& schedule);
void declare_attachments(Schedule& schedule);
