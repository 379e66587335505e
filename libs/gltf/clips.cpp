#include <algorithm>
#include <optional>

#include "libs/gltf/accessor.hpp"
#include "libs/gltf/limits.hpp"
#include "libs/gltf/sections.hpp"

namespace holm::gltf {
namespace {

/// A channel whose keys are yet to be read.
struct PendingChannel {
  std::size_t clip;
  Channel channel;
  Accessor times;
  Accessor values;
};

/// Empty for one that moves nothing of the model, such as a channel of an extension.
std::optional<Channel> channel_for(const Property& target, const std::vector<int>& places,
                                   const Model& model) {
  const int node = target["node"].index(places.size(), "node");
  if (node == kNone || places[node] == kNone) return std::nullopt;
  Channel channel{.node = places[node]};
  const std::string_view path = target["path"].text();
  const int mesh = model.nodes[channel.node].mesh;
  if (path == "rotation") {
    channel.path = Channel::Path::kRotation;
    channel.width = 4;
  } else if (path == "scale") {
    channel.path = Channel::Path::kScale;
  } else if (path == "weights" && mesh != kNone && !model.meshes[mesh].target_names.empty()) {
    channel.path = Channel::Path::kWeights;
    channel.width = model.meshes[mesh].target_names.size();
  } else if (path != "translation") {
    return std::nullopt;
  }
  return channel;
}

Channel::Interpolation interpolation_of(const Property& name) {
  if (name.text() == "STEP") return Channel::Interpolation::kStep;
  if (name.text() == "CUBICSPLINE") return Channel::Interpolation::kCubic;
  if (name.text("LINEAR") != "LINEAR") name.refuse("is unknown");
  return Channel::Interpolation::kLinear;
}

/// Quantised rotations are only nearly of length 1.
void normalise_rotations(std::vector<float>& values) {
  for (std::size_t at = 0; at < values.size(); at += 4) {
    const glm::dquat unit =
        glm::normalize(glm::dquat(values[at + 3], values[at], values[at + 1], values[at + 2]));
    std::ranges::copy(std::array{unit.x, unit.y, unit.z, unit.w}, &values[at]);
  }
}

Channel with_keys(const PendingChannel& pending) {
  Channel channel = pending.channel;
  const bool is_cubic = channel.interpolation == Channel::Interpolation::kCubic;
  channel.times = pending.times.finite_floats(1);
  if (channel.times.empty() || !std::ranges::is_sorted(channel.times))
    pending.times.json().refuse("does not have rising times");
  channel.values =
      pending.values.finite_floats(channel.path == Channel::Path::kWeights ? 1 : channel.width);
  if (channel.values.size() != channel.times.size() * channel.width * (is_cubic ? 3 : 1))
    pending.values.json().refuse("does not have a value for each time");
  if (channel.path == Channel::Path::kRotation && !is_cubic) normalise_rotations(channel.values);
  return channel;
}

}  // namespace

void read_clips(Document& document, const std::vector<int>& places, Model& model) {
  if (document["animations"].size() > kMaxClips)
    throw std::runtime_error("it has more than 32,767 clips");
  std::vector<std::string> names;
  std::vector<PendingChannel> all;
  for (const Property& animation : document["animations"].items()) {
    for (const Property& json : animation["channels"].items()) {
      std::optional<Channel> channel = channel_for(json["target"], places, model);
      if (!channel) continue;
      const Property sampler = animation["samplers"].item(json["sampler"].whole(), "sampler");
      channel->interpolation = interpolation_of(sampler["interpolation"]);
      all.push_back({names.size(), *channel, Accessor(document, sampler["input"]),
                     Accessor(document, sampler["output"])});
      for (const Accessor& keys : {all.back().times, all.back().values})
        document.reserve(keys.count(), keys.width() * sizeof(float));
    }
    names.emplace_back(animation["name"].text());
    model.clips.push_back({.extras = animation["extras"].json()});
  }
  make_unique(names, "clip");
  for (std::size_t i = 0; i < names.size(); ++i) model.clips[i].name = std::move(names[i]);
  for (const PendingChannel& pending : all) {
    Clip& clip = model.clips[pending.clip];
    clip.channels.push_back(with_keys(pending));
    clip.duration = std::max(clip.duration, clip.channels.back().times.back());
  }
}

}  // namespace holm::gltf
