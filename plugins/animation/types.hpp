// What the package shows to others. docs/animation.md describes it.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

struct MixPoint {
  holm::String clip = {};
  float at = 0;  ///< The parameter at which it plays alone.
};
HOLM_STRUCT(MixPoint, clip, at);

struct Marker {
  holm::String name = {};
  holm::String clip = {};  ///< With none, it is in every clip.
  float time = 0;
};
HOLM_STRUCT(Marker, name, clip, time);

/// Plays a clip of the entity's model.
struct Animation {
  holm::String clip = {};
  float speed = 1;
  float blend = 0.2F;  ///< The seconds of a cross-fade.
  bool loop = true;
  double time = 0;                ///< In seconds or, for a mix, in cycles.
  holm::List<MixPoint> mix = {};  ///< It plays while there is no clip.
  float parameter = 0;
  holm::List<Marker> markers = {};
};
HOLM_COMPONENT(Animation, clip, speed, blend, loop, time, mix, parameter, markers);
HOLM_ATTRIBUTE(Animation, "replicated");

/// The entity's Animation plays on its parent's model, over the parent's own.
struct Layer {
  holm::String mask = {};  ///< It moves only this node and its descendants.
  float weight = 1;
  std::int32_t order = 0;  ///< A higher one is on top.
};
HOLM_COMPONENT(Layer, mask, weight, order);
HOLM_ATTRIBUTE(Layer, "replicated");

/// A node's travel over the ground moves the entity, and not the model.
struct RootMotion {
  holm::String node = {};  ///< With none, the first whose position a clip changes.
};
HOLM_COMPONENT(RootMotion, node);
HOLM_ATTRIBUTE(RootMotion, "replicated");

/// Keeps the entity on a node of its parent's model.
struct Attach {
  holm::String node = {};
};
HOLM_COMPONENT(Attach, node);
HOLM_ATTRIBUTE(Attach, "replicated");

/// Where an attached entity is, relative to its node. It begins as the entity's Transform.
struct AttachOffset {
  std::array<float, 3> position = {};
  std::array<float, 3> rotation = {};
  std::array<float, 3> scale = {1, 1, 1};
};
HOLM_COMPONENT(AttachOffset, position, rotation, scale);

/// Sets the entity's Animation or Frames by the records of `animation_states`.
struct Animator {
  holm::String state = {};
  float speed = 1;
  holm::Entity subject = {};  ///< Of the conditions. With none, the entity or a layer's parent.
};
HOLM_COMPONENT(Animator, state, speed, subject);
HOLM_ATTRIBUTE(Animator, "replicated");

/// Shows one frame of a sheet after another in the entity's Sprite.
struct Frames {
  std::uint16_t columns = 1;
  std::uint16_t rows = 1;
  std::uint32_t first = 0;
  std::uint32_t count = 0;  ///< With 0, all from the first on.
  float rate = 10;          ///< Frames in a second.
  holm::String file = {};   ///< Aseprite's JSON, in place of all the above.
  holm::String clip = {};   ///< One of its tags. With none, all its frames play.
  float speed = 1;
  bool loop = true;
  double time = 0;
  holm::List<Marker> markers = {};
  std::uint32_t frame = 0;  ///< The one that is shown, counted in the whole sheet.
};
HOLM_COMPONENT(Frames, columns, rows, first, count, rate, file, clip, speed, loop, time, markers,
               frame);
HOLM_ATTRIBUTE(Frames, "replicated");

/// A sprite's own values, while its Frames changes them to make up for trimming.
struct Untrimmed {
  std::array<float, 2> pivot = {0.5, 0.5};
  std::array<float, 2> size = {};
};
HOLM_COMPONENT(Untrimmed, pivot, size);

struct ClipEnded {
  holm::Entity entity = {};
  holm::String clip = {};
  bool repeats = false;
};
HOLM_EVENT(ClipEnded, entity, clip, repeats);
HOLM_ATTRIBUTE(ClipEnded, "replicated");

struct MarkerPassed {
  holm::Entity entity = {};
  holm::String clip = {};
  holm::String name = {};
};
HOLM_EVENT(MarkerPassed, entity, clip, name);
HOLM_ATTRIBUTE(MarkerPassed, "replicated");

enum class Curve : std::uint8_t {
  linear,
  sine,
  quadratic,
  cubic,
  quartic,
  exponential,
  circular,
  back,
  elastic,
  bounce,
};
HOLM_ENUM(Curve, linear, sine, quadratic, cubic, quartic, exponential, circular, back, elastic,
          bounce);

enum class Ease : std::uint8_t { both, start, end };
HOLM_ENUM(Ease, both, start, end);

/// Moves numbers of a component to other values.
struct Tween {
  holm::Entity target = {};  ///< With none, its own entity.
  holm::String field = {};   ///< As in "Transform.position[1]".
  holm::List<double> to = {};
  float seconds = 1;
  Curve curve = Curve::linear;
  Ease ease = Ease::both;
  float delay = 0;
  std::int32_t repeat = 0;  ///< How many more times it plays. Below 0, it never ends.
  bool back_and_forth = false;
  holm::List<double> from = {};  ///< With none, what the field holds when the delay is over.
  double time = 0;
  std::uint64_t tag = 0;  ///< Comes back in TweenEnded.
};
HOLM_COMPONENT(Tween, target, field, to, seconds, curve, ease, delay, repeat, back_and_forth, from,
               time, tag);

struct TweenEnded {
  holm::Entity target = {};
  holm::String field = {};
  std::uint64_t tag = 0;
};
HOLM_EVENT(TweenEnded, target, field, tag);
