// Only +, -, *, / and sqrt are used here: IEEE 754 fixes their results, but not those of sin or
// acos.
#include "libs/gltf/pose.hpp"

#include <algorithm>
#include <cmath>

namespace holm::gltf {
namespace {

/// Where a time falls among a channel's keys. At or outside the ends, `fraction` is 0.
struct KeyPlace {
  std::size_t key = 0;
  float fraction = 0;
  float length = 0;  ///< To the next key, in seconds.
};

KeyPlace locate_key(const std::vector<float>& times, float time) {
  const std::size_t last = times.size() - 1;
  if (time >= times[last]) return {.key = last};
  if (!(time >= times[0])) return {};
  // Exporters mostly space keys evenly, so a guess saves the search.
  const float share = (time - times[0]) / (times[last] - times[0]);
  std::size_t key = share < 1 ? static_cast<std::size_t>(share * static_cast<float>(last)) : 0;
  if (key >= last || time < times[key] || time >= times[key + 1]) {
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
glm::vec4 slerp_keys(const glm::vec4& from, const glm::vec4& to, float t) {
  const float cosine = glm::dot(from, to);
  const float x = std::min(std::abs(cosine), 1.0F) - 1;
  const glm::vec2 shares{1 - t, t};
  const glm::vec2 squares = shares * shares;
  glm::vec2 term = shares;
  glm::vec2 sum = shares;
  float bound = 1;
  for (const auto& [u, v] : kSlerpTerms) {
    term *= (squares * u - v) * x;
    sum += term;
    bound *= -0.5F * x;
    if (bound < 1e-7F) break;
  }
  return from * sum.x + to * (cosine < 0 ? -sum.y : sum.y);
}

glm::quat unit_rotation(const glm::vec4& xyzw) {
  const float square = glm::dot(xyzw, xyzw);
  if (!(square > 1e-20F && square < 1e20F)) return {1, 0, 0, 0};
  const glm::vec4 unit = xyzw * (1 / std::sqrt(square));
  return {unit.w, unit.x, unit.y, unit.z};
}

glm::vec4 xyzw_of(const glm::quat& q) { return {q.x, q.y, q.z, q.w}; }

/// N of a value's numbers, from its `first` on. Only a rotation is sampled four at once.
template <int N>
glm::vec<N, float> sample_channel(const Channel& channel, KeyPlace place, std::size_t first = 0) {
  const auto value = [&](std::size_t index) {
    glm::vec<N, float> numbers;
    for (int n = 0; n < N; ++n) numbers[n] = channel.values[index * channel.width + first + n];
    return numbers;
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
  if constexpr (N == 4) {
    return slerp_keys(value(place.key), value(place.key + 1), t);
  } else {
    return value(place.key) * (1 - t) + value(place.key + 1) * t;
  }
}

/// Samples each channel that the track moves, and gives the values to `sink`.
template <typename Sink>
void sample_track(const Model& model, const Track& track, Sink& sink) {
  if (!(track.weight > 0) || static_cast<std::size_t>(track.clip) >= model.clips.size()) return;
  const bool is_masked = static_cast<std::size_t>(track.mask) < model.nodes.size();
  const int begin = is_masked ? track.mask : 0;
  const int end = is_masked ? model.nodes[begin].subtree_end : static_cast<int>(model.nodes.size());
  for (const Channel& channel : model.clips[track.clip].channels) {
    const int node = channel.node;
    if (node < begin || node >= end) continue;
    const KeyPlace place = locate_key(channel.times, track.time);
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
          sink.morph(model.nodes[node].first_weight + n, sample_channel<1>(channel, place, n).x);
        }
        break;
    }
  }
}

/// For a layer of one track at full weight.
struct PoseReplacer {
  Pose& pose;

  void translation(int node, glm::vec3 value) { pose.locals[node].translation = value; }
  void rotation(int node, glm::quat value) { pose.locals[node].rotation = value; }
  void scale(int node, glm::vec3 value) { pose.locals[node].scale = value; }
  void morph(std::size_t index, float value) { pose.weights[index] = value; }
};

template <typename T>
struct WeightedSum {
  T sum{0};
  float weight = 0;

  void add(T value, float share) {
    // q and -q are one rotation, and must not cancel.
    if constexpr (std::is_same_v<T, glm::vec4>) value = glm::dot(sum, value) < 0 ? -value : value;
    sum += value * share;
    weight += share;
  }

  /// What is `below` makes the weight up to 1.
  T over(const T& below) {
    if (weight < 1) add(below, 1 - weight);
    return sum / weight;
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
      if (translation.weight > 0) local.translation = translation.over(local.translation);
      if (rotation.weight > 0)
        local.rotation = unit_rotation(rotation.over(xyzw_of(local.rotation)));
      if (scale.weight > 0) local.scale = scale.over(local.scale);
    }
    for (std::size_t n = 0; n < morphs_.size(); ++n)
      pose.weights[n] = morphs_[n].over(pose.weights[n]);
  }

  void translation(int node, glm::vec3 value) { nodes_[node].translation.add(value, weight_); }
  void rotation(int node, glm::quat value) { nodes_[node].rotation.add(xyzw_of(value), weight_); }
  void scale(int node, glm::vec3 value) { nodes_[node].scale.add(value, weight_); }
  void morph(std::size_t index, float value) { morphs_[index].add(value, weight_); }

 private:
  struct NodeSums {
    WeightedSum<glm::vec3> translation;
    WeightedSum<glm::vec4> rotation;
    WeightedSum<glm::vec3> scale;
  };

  std::vector<NodeSums> nodes_;
  std::vector<WeightedSum<float>> morphs_;
  float weight_ = 0;
};

/// parent * T * R * S, for an affine parent.
glm::mat4 under_parent(const glm::mat4& parent, const LocalTransform& local) {
  const auto turned = [&](glm::vec3 v) {
    return parent[0] * v.x + parent[1] * v.y + parent[2] * v.z;
  };
  const glm::mat3 axes = glm::mat3_cast(local.rotation);
  return {turned(axes[0] * local.scale.x), turned(axes[1] * local.scale.y),
          turned(axes[2] * local.scale.z), turned(local.translation) + parent[3]};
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
    globals[n] = under_parent(parent, locals[n]);
    if (static_cast<int>(n) == root)
      pin_root(position_at_rest(model, root), parent, locals[n], globals[n]);
  }
}

}  // namespace holm::gltf
