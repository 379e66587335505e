// Gathers an entity's clips and those of its layers into the Posture that the renderer draws.
#include <algorithm>
#include <deps/player.hpp>
#include <limits>
#include <tuple>

#include "models.hpp"
#include "playhead.hpp"
#include "steps.hpp"

namespace {

using deps::renderer::PoseTrack;
using Tracks = std::vector<PoseTrack>;

constexpr std::size_t kMostTracks = std::tuple_size_v<decltype(Posture::tracks)>;
// A client's clips are as late as its transforms are by default, and jump if they are far off.
constexpr double kClientDelay = 0.1;
constexpr float kMostTicksBehind = 30;

/// A node's number as a Posture holds it, or none.
std::int16_t short_node(int node, const Rig& rig) {
  if (node <= std::numeric_limits<std::int16_t>::max()) return static_cast<std::int16_t>(node);
  report_once("the node " + holm::text::quote(rig.model.nodes[node].name) +
              " cannot be a mask or a root; only a model's first 32,768 can");
  return gltf::kNone;
}

/// `layer` has the weight, the mask and the number that they all share.
void add_tracks(const Playback& playback, const PoseTrack& layer, const Rig& rig, Tracks& tracks) {
  const auto add = [&](const ClipShare& share, float factor) {
    PoseTrack track = layer;
    track.weight *= share.weight * factor;
    if (!(track.weight > 0)) return;
    track.clip = static_cast<std::int16_t>(rig.clips.find(share.clip));
    track.time = share.time;
    track.time_step = share.step;
    track.loops = share.loops;
    if (track.clip != gltf::kNone) tracks.push_back(track);
  };
  for (const ClipShare& share : playback.fading) add(share, 1 - playback.fade);
  for (const ClipShare& share : playback.present) add(share, playback.fade);
}

/// Drops the lightest, whose weight goes to another of its layer.
void make_room(Tracks& tracks) {
  while (tracks.size() > kMostTracks) {
    const auto lightest = std::ranges::min_element(tracks, {}, &PoseTrack::weight);
    const PoseTrack dropped = *lightest;
    tracks.erase(lightest);
    const auto heir = std::ranges::max_element(tracks, {}, [&](const PoseTrack& track) {
      return track.layer == dropped.layer ? track.weight : 0;
    });
    if (heir->layer == dropped.layer) heir->weight += dropped.weight;
  }
}

/// From `before` to `now`, in the direction of play if the clip loops.
float time_between(const PoseTrack& before, const PoseTrack& now, float duration) {
  const float gap = now.time - before.time;
  if (!now.loops || gap * now.time_step >= -1e-6F) return gap;
  return gap + std::copysign(duration, now.time_step);
}

/// A server's ticks arrive unevenly, so a client closes a share of the gap in each of its own.
void chase(const PoseTrack& before, PoseTrack& now, float duration, float share) {
  const float gap = time_between(before, now, duration);
  const float most = now.time_step != 0 ? std::abs(now.time_step) * kMostTicksBehind
                                        : std::min(duration / 2, 0.5F);
  if (std::abs(gap) > most || gap * now.time_step < 0) return;
  now.time_step = std::abs(gap) < 1e-4F ? gap : gap * share;
  if (now.time_step != gap)
    now.time = static_cast<float>(time_within(before.time + now.time_step, duration, now.loops));
}

/// Works out how the tick has changed the weights. A track that has gone stays for this tick with
/// no weight, so that the weights still add up in the pictures between the two ticks.
void link_tracks(const Posture& before, const Rig& rig, float chase_share, Tracks& tracks) {
  const std::size_t count = tracks.size();
  std::array<bool, kMostTracks> is_taken{};
  const std::size_t old_count = std::min<std::size_t>(before.count, kMostTracks);
  for (std::size_t n = 0; n < count; ++n) {
    PoseTrack& track = tracks[n];
    const float duration = rig.model.clips[track.clip].duration;
    std::size_t nearest = old_count;
    float least = std::numeric_limits<float>::infinity();
    for (std::size_t old = 0; old < old_count; ++old) {
      const PoseTrack& other = before.tracks[old];
      if (is_taken[old] || other.clip != track.clip || other.layer != track.layer) continue;
      const float gap = std::abs(time_between(other, track, duration));
      if (other.weight > 0 && gap < least) std::tie(nearest, least) = std::pair(old, gap);
    }
    track.weight_step = track.weight;
    if (nearest == old_count) continue;
    is_taken[nearest] = true;
    track.weight_step -= before.tracks[nearest].weight;
    if (chase_share < 1) chase(before.tracks[nearest], track, duration, chase_share);
  }
  for (std::size_t old = 0; old < old_count && tracks.size() < kMostTracks; ++old) {
    PoseTrack gone = before.tracks[old];
    if (is_taken[old] || !(gone.weight > 0)) continue;
    gone.weight_step = -std::exchange(gone.weight, 0.0F);
    gone.time_step = 0;
    tracks.insert(std::ranges::upper_bound(tracks, gone.layer, {}, &PoseTrack::layer), gone);
  }
}

struct LayerOf {
  holm::Entity base;
  std::int32_t order = 0;
  holm::Entity entity;
  const Layer* layer = nullptr;
  const Playback* playback = nullptr;
};

using Layers = holm::Query<const Layer, const Playback, const holm::Parent>;

std::vector<LayerOf> sorted_layers(Layers layers) {
  std::vector<LayerOf> all;
  layers.each([&](holm::Entity entity, const Layer& layer, const Playback& playback,
                  const holm::Parent& parent) {
    all.push_back({parent.entity, layer.order, entity, &layer, &playback});
  });
  std::ranges::sort(all, {},
                    [](const LayerOf& one) { return std::tuple(one.base, one.order, one.entity); });
  return all;
}

void add_layers(std::span<const LayerOf> layers, const Rig& rig, Tracks& tracks) {
  PoseTrack shared{};
  for (const LayerOf& each : layers.first(std::min<std::size_t>(layers.size(), 255))) {
    const holm::String& mask = each.layer->mask;
    ++shared.layer;
    shared.weight = std::min(each.layer->weight, 1.0F);
    shared.mask = short_node(mask.empty() ? gltf::kNone : rig.nodes.require(mask), rig);
    if (mask.empty() || shared.mask != gltf::kNone) add_tracks(*each.playback, shared, rig, tracks);
  }
}

std::int16_t root_of(const RootMotion* motion, const Rig& rig) {
  if (motion == nullptr) return gltf::kNone;
  return short_node(motion->node.empty() ? rig.first_moving_node : rig.nodes.require(motion->node),
                    rig);
}

/// With no seconds, it takes only the entities that have no Posture yet.
auto pose_all(double seconds) {
  return [seconds](holm::Query<const Playback, holm::Optional<const RootMotion>,
                               holm::Optional<Posture>, holm::Without<Layer>>
                       bases,
                   Layers layers, Meshes meshes, Prefabs prefabs,
                   holm::Resource<const deps::player::JoinedAs> joined_as,
                   holm::Commands& commands) {
    if (seconds > 0) rigs().refresh();
    const auto chase_share =
        static_cast<float>(joined_as->number != 0 ? seconds / kClientDelay : 1);
    const std::vector<LayerOf> all_layers = sorted_layers(layers);
    PoseTrack base{};
    base.weight = 1;
    base.mask = gltf::kNone;
    Tracks tracks;
    bases.each([&](holm::Entity entity, const Playback& playback, const RootMotion* motion,
                   Posture* posture) {
      if (posture != nullptr && seconds == 0) return;
      Posture next;
      tracks.clear();
      if (const Rig* rig = rig_of(entity, meshes, prefabs)) {
        add_tracks(playback, base, *rig, tracks);
        add_layers(std::ranges::equal_range(all_layers, entity, {}, &LayerOf::base), *rig, tracks);
        make_room(tracks);
        if (posture != nullptr) link_tracks(*posture, *rig, chase_share, tracks);
        next.root = root_of(motion, *rig);
      }
      next.count = static_cast<std::uint8_t>(tracks.size());
      std::ranges::copy(tracks, next.tracks.begin());
      if (posture == nullptr) return commands.add(entity, next);
      *posture = next;
    });
  };
}

}  // namespace

void declare_postures(Schedule& schedule) {
  schedule.each_tick("pose", pose_all(schedule.tick_length()), {.attributes = {{"local"}}});
  schedule.for_new_entities("pose-new", pose_all(0));
}
