// Only +, -, *, / and sqrt are used here. IEEE 754 fixes their results, but not those of sin or
// acos.
#include "libs/gltf/pose.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace holm::gltf {
namespace {

/// x, y, z and w in one register. With GLM's structs, a pose takes twice as long.
using Lanes = float __attribute__((vector_size(16)));

Lanes lanes_of(const glm::vec3& v) { return Lanes{v.x, v.y, v.z, 0}; }
Lanes lanes_of(const glm::quat& q) { return Lanes{q.x, q.y, q.z, q.w}; }

float dot_lanes(Lanes a, Lanes b) {
  const Lanes products = a * b;
  return (products[0] + products[2]) + (products[1] + products[3]);
}

void store(glm::vec3& to, Lanes from) { to = {from[0], from[1], from[2]}; }
void store(float& to, Lanes from) { to = from[0]; }
void store(glm::quat& to, Lanes from) { to = {from[3], from[0], from[1], from[2]}; }

[[gnu::always_inline]] inline Lanes unit_rotation(Lanes rotation) {
  const float square = dot_lanes(rotation, rotation);
  if (std::abs(square - 1) < 1e-6F) return rotation;
  return square > 1e-20F && square < 1e20F ? rotation / std::sqrt(square) : Lanes{0, 0, 0, 1};
}

/// Where a time falls among a channel's keys. At or outside the ends, `fraction` is 0.
struct KeyPlace {
  std::size_t key = 0;
  float fraction = 0;
  float length = 0;  ///< To the next key, in seconds.
};

/// Most channels of a clip have the same times, so it first tries the key of the `last` one.
[[gnu::always_inline]] inline KeyPlace locate_key(const std::vector<float>& times, float time,
                                                  std::size_t last) {
  std::size_t key = last;
  if (key + 1 >= times.size() || !(time >= times[key] && time < times[key + 1])) {
    if (time >= times.back()) return {.key = times.size() - 1};
    if (!(time >= times[0])) return {};
    key = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin()) - 1;
  }
  const float length = times[key + 1] - times[key];
  return {key, (time - times[key]) / length, length};
}

/// For each term n of the series in slerp_keys(), 1 / (n (2n + 1)) and n / (2n + 1).
constexpr auto kSlerpTerms = [] {
  std::array<std::array<float, 2>, 24> terms{};
  float n = 0;
  for (auto& term : terms) {
    n += 1;
    term = {1 / (n * (2 * n + 1)), n / (2 * n + 1)};
  }
  return terms;
}();

/// The short way round. sin(t a) / sin(a) is summed as a series in cos(a) - 1, whose terms at least
/// halve (David Eberly, "A Fast and Accurate Algorithm for Computing SLERP").
[[gnu::always_inline]] inline Lanes slerp_keys(Lanes from, Lanes to, float t) {
  const float cosine = dot_lanes(from, to);
  const float x = std::min(std::abs(cosine), 1.0F) - 1;
  const Lanes shares{1 - t, t, 0, 0};
  Lanes term = shares;
  Lanes sum = shares;
  const auto add_term = [&](const std::array<float, 2>& factors) {
    term *= (shares * shares * factors[0] - factors[1]) * x;
    sum += term;
  };
  add_term(kSlerpTerms[0]);
  add_term(kSlerpTerms[1]);
  // Two terms are exact for keys that are less than 20 degrees apart.
  if (x < -0.015F) std::for_each(kSlerpTerms.begin() + 2, kSlerpTerms.end(), add_term);
  return from * sum[0] + to * std::copysign(sum[1], cosine);
}

/// N of a value's numbers, from its `first` on. Only a rotation has four.
template <int N>
[[gnu::always_inline]] inline Lanes sample_channel(const Channel& channel, KeyPlace place,
                                                   std::size_t first = 0) {
  const auto value = [&](std::size_t index) {
    const float* at = &channel.values[index * channel.width + first];
    return Lanes{at[0], N > 1 ? at[1] : 0, N > 2 ? at[2] : 0, N > 3 ? at[3] : 0};
  };
  const float t = place.fraction;
  if (channel.interpolation == Channel::Interpolation::kCubic) {
    const std::size_t at = 3 * place.key + 1;
    if (t == 0) return value(at);
    const float t2 = t * t;
    const float t3 = t2 * t;
    return value(at) * (2 * t3 - 3 * t2 + 1) + value(at + 1) * (place.length * (t3 - 2 * t2 + t)) +
           value(at + 3) * (3 * t2 - 2 * t3) + value(at + 2) * (place.length * (t3 - t2));
  }
  if (t == 0 || channel.interpolation == Channel::Interpolation::kStep) return value(place.key);
  if (N == 4) return slerp_keys(value(place.key), value(place.key + 1), t);
  return value(place.key) * (1 - t) + value(place.key + 1) * t;
}

/// Samples each channel that the track moves, and gives the values to `sink`.
template <typename Sink>
void sample_track(const Model& model, const Track& track, Sink& sink) {
  if (!(track.weight > 0) || static_cast<std::size_t>(track.clip) >= model.clips.size()) return;
  const bool is_masked = static_cast<std::size_t>(track.mask) < model.nodes.size();
  const int begin = is_masked ? track.mask : 0;
  const int end = is_masked ? model.nodes[begin].subtree_end : static_cast<int>(model.nodes.size());
  KeyPlace place;
  for (const Channel& channel : model.clips[track.clip].channels) {
    const int node = channel.node;
    if (node < begin || node >= end) continue;
    place = locate_key(channel.times, track.time, place.key);
    switch (channel.path) {
      case Channel::Path::kTranslation:
        sink.translation(node, sample_channel<3>(channel, place));
        break;
      case Channel::Path::kRotation:
        sink.rotation(node, unit_rotation(sample_channel<4>(channel, place)));
        break;
      case Channel::Path::kScale:
        sink.scale(node, sample_channel<3>(channel, place));
        break;
      case Channel::Path::kWeights:
        for (std::uint32_t n = 0; n < channel.width; ++n) {
          sink.morph(model.nodes[node].first_weight + n, sample_channel<1>(channel, place, n));
        }
        break;
    }
  }
}

/// For a layer of one track at full weight.
struct PoseReplacer {
  Pose& pose;

  void translation(int node, Lanes value) { store(pose.locals[node].translation, value); }
  void rotation(int node, Lanes value) { store(pose.locals[node].rotation, value); }
  void scale(int node, Lanes value) { store(pose.locals[node].scale, value); }
  void morph(std::size_t index, Lanes value) { store(pose.weights[index], value); }
};

struct WeightedSum {
  Lanes sum{};
  float weight = 0;

  void add(Lanes value, float share) {
    sum += value * share;
    weight += share;
  }
  /// q and -q are one rotation, and must not cancel.
  void add_rotation(Lanes value, float share) {
    sum += value * std::copysign(share, dot_lanes(sum, value));
    weight += share;
  }

  /// What is `below` makes the weight up to 1.
  [[nodiscard]] Lanes over(Lanes below) const {
    return weight < 1 ? sum + below * (1 - weight) : sum / weight;
  }
  Lanes over_rotation(Lanes below) {
    if (weight < 1) add_rotation(below, 1 - weight);
    return unit_rotation(sum);
  }
};

/// Sums the tracks of one layer.
class PoseMixer {
 public:
  void mix(const Model& model, std::span<const Track> layer, Pose& pose) {
    nodes_.assign(pose.locals.size(), {});
    morphs_.assign(pose.weights.size(), {});
    for (const Track& track : layer) {
      weight_ = track.weight;
      sample_track(model, track, *this);
    }
    for (std::size_t n = 0; n < nodes_.size(); ++n) {
      auto& [translation, rotation, scale] = nodes_[n];
      LocalTransform& local = pose.locals[n];
      if (translation.weight > 0)
        store(local.translation, translation.over(lanes_of(local.translation)));
      if (rotation.weight > 0)
        store(local.rotation, rotation.over_rotation(lanes_of(local.rotation)));
      if (scale.weight > 0) store(local.scale, scale.over(lanes_of(local.scale)));
    }
    for (std::size_t n = 0; n < morphs_.size(); ++n)
      store(pose.weights[n], morphs_[n].over(Lanes{pose.weights[n]}));
  }

  void translation(int node, Lanes value) { nodes_[node].translation.add(value, weight_); }
  void rotation(int node, Lanes value) { nodes_[node].rotation.add_rotation(value, weight_); }
  void scale(int node, Lanes value) { nodes_[node].scale.add(value, weight_); }
  void morph(std::size_t index, Lanes value) { morphs_[index].add(value, weight_); }

 private:
  struct NodeSums {
    WeightedSum translation, rotation, scale;
  };

  std::vector<NodeSums> nodes_;
  std::vector<WeightedSum> morphs_;
  float weight_ = 0;
};

/// global = parent * T * R * S, for an affine parent.
void place_node(const glm::mat4& parent, const LocalTransform& local, glm::mat4& global) {
  const Lanes a = std::bit_cast<Lanes>(parent[0]);
  const Lanes b = std::bit_cast<Lanes>(parent[1]);
  const Lanes c = std::bit_cast<Lanes>(parent[2]);
  const auto column = [&](float x, float y, float z) { return a * x + b * y + c * z; };
  const glm::quat& q = local.rotation;
  const glm::vec3 twice{q.x + q.x, q.y + q.y, q.z + q.z};
  const float xx = q.x * twice.x, yy = q.y * twice.y, zz = q.z * twice.z;
  const float xy = q.x * twice.y, xz = q.x * twice.z, yz = q.y * twice.z;
  const float wx = q.w * twice.x, wy = q.w * twice.y, wz = q.w * twice.z;
  const glm::vec3& t = local.translation;
  global[3] = std::bit_cast<glm::vec4>(column(t.x, t.y, t.z) + std::bit_cast<Lanes>(parent[3]));
  global[0] = std::bit_cast<glm::vec4>(column(1 - yy - zz, xy + wz, xz - wy) * local.scale.x);
  global[1] = std::bit_cast<glm::vec4>(column(xy - wz, 1 - xx - zz, yz + wx) * local.scale.y);
  global[2] = std::bit_cast<glm::vec4>(column(xz + wy, yz - wx, 1 - xx - yy) * local.scale.z);
}

glm::vec3 position_at_rest(const Model& model, int node) {
  glm::vec3 position{0};
  for (; node != kNone; node = model.nodes[node].parent) {
    const LocalTransform& rest = model.nodes[node].rest;
    position = rest.translation + rest.rotation * (rest.scale * position);
  }
  return position;
}

/// Moves the node over the ground, back to where it is at rest.
void pin_root(glm::vec3 rest, const glm::mat4& parent, LocalTransform& local, glm::mat4& global) {
  const glm::vec3 back{rest.x - global[3].x, 0, rest.z - global[3].z};
  global[3] = {rest.x, global[3].y, rest.z, 1};
  const glm::mat3 axes{parent};
  if (std::isnormal(glm::determinant(axes))) local.translation += glm::inverse(axes) * back;
}

}  // namespace

void Pose::evaluate(const Model& model, std::span<const Track> tracks, int root) {
  const std::size_t count = model.nodes.size();
  locals.resize(count);
  globals.resize(count);
  for (std::size_t n = 0; n < count; ++n) locals[n] = model.nodes[n].rest;
  weights = model.weights;

  while (!tracks.empty()) {
    std::size_t size = 1;
    while (size < tracks.size() && tracks[size].layer == tracks[0].layer) ++size;
    if (size == 1 && tracks[0].weight >= 1) {
      PoseReplacer replacer{*this};
      sample_track(model, tracks[0], replacer);
    } else {
      thread_local PoseMixer mixer;
      mixer.mix(model, tracks.first(size), *this);
    }
    tracks = tracks.subspan(size);
  }

  const glm::mat4 identity{1};
  for (std::size_t n = 0; n < count; ++n) {
    const int above = model.nodes[n].parent;
    const glm::mat4& parent = above == kNone ? identity : globals[above];
    place_node(parent, locals[n], globals[n]);
    if (static_cast<int>(n) == root)
      pin_root(position_at_rest(model, root), parent, locals[n], globals[n]);
  }
}

}  // namespace holm::gltf
