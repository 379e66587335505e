// Moves each Animation on by a tick: its mix, its cross-fade and its events.
#include <algorithm>

#include "models.hpp"
#include "playhead.hpp"
#include "steps.hpp"

namespace {

// Of clips that fade out at once. A Posture has room for these, a mix and two layers.
constexpr std::size_t kMostFading = 4;

/// The clip or the mix, as the weights of two clips.
std::array<ClipShare, 2> shares_of(const Animation& animation) {
  if (!animation.clip.empty()) return {{{.clip = animation.clip, .weight = 1}}};
  const double parameter = finite_or_zero(animation.parameter);
  const MixPoint* below = nullptr;
  const MixPoint* above = nullptr;
  for (const MixPoint& point : animation.mix) {
    if (!std::isfinite(point.at)) continue;
    if (point.at <= parameter && (below == nullptr || point.at > below->at)) below = &point;
    if (point.at > parameter && (above == nullptr || point.at < above->at)) above = &point;
  }
  if (below == nullptr && above == nullptr) return {};
  if (below == nullptr || above == nullptr)
    return {{{.clip = (below != nullptr ? below : above)->clip, .weight = 1}}};
  const auto share = static_cast<float>((parameter - below->at) / (double{above->at} - below->at));
  return {{{.clip = below->clip, .weight = 1 - share}, {.clip = above->clip, .weight = share}}};
}

bool asks_for_another(const Animation& animation, const Playback& playback) {
  if (animation.clip != playback.head.clip.view()) return true;
  const auto name = [](const MixPoint& point) { return point.clip.view(); };
  return animation.clip.empty() && !std::ranges::equal(animation.mix, playback.mix, {}, name, name);
}

/// All that shows now fades out together, so a change in the middle of a fade makes no jump.
void begin_fade(Playback& playback) {
  std::vector<ClipShare> shares;
  const auto keep = [&](ClipShare share, float factor) {
    share.weight *= factor;
    if (share.weight > 0) shares.push_back(share);
  };
  for (const ClipShare& share : playback.fading) keep(share, 1 - playback.fade);
  for (const ClipShare& share : playback.present) keep(share, playback.fade);
  while (shares.size() > kMostFading) {
    const auto lightest = std::ranges::min_element(shares, {}, &ClipShare::weight);
    const float weight = lightest->weight;
    shares.erase(lightest);
    std::ranges::max_element(shares, {}, &ClipShare::weight)->weight += weight;
  }
  playback.fading = shares;
  playback.fade = 0;
}

void advance_fade(Playback& playback, float blend, double seconds, const Rig& rig) {
  if (playback.fade >= 1) return;
  const double fade = blend > 0 ? playback.fade + seconds / blend : 1;
  playback.fade = fade > 1 - 1e-5 ? 1 : static_cast<float>(fade);
  std::vector<ClipShare> shares;
  for (ClipShare share : playback.fading) {
    const int clip = rig.clips.find(share.clip);
    if (playback.fade == 1 || clip == gltf::kNone) continue;
    const float before = share.time;
    share.time = static_cast<float>(
        time_within(share.time + share.step, rig.model.clips[clip].duration, share.loops));
    if (!share.loops) share.step = share.time - before;
    shares.push_back(share);
  }
  playback.fading = shares;
}

void play(Animation& animation, Playback& playback, double seconds, const Rig& rig,
          const ClipEvents& events) {
  if (asks_for_another(animation, playback)) {
    begin_fade(playback);
    restart(playback.head, animation.clip, animation.time);
  }
  playback.mix = animation.mix;
  advance_fade(playback, animation.blend, seconds, rig);

  auto& shares = playback.present = shares_of(animation);
  std::array<double, 2> durations{};
  for (std::size_t n = 0; n < shares.size(); ++n) {
    const int clip = shares[n].clip.empty() ? gltf::kNone : rig.clips.require(shares[n].clip);
    if (clip == gltf::kNone) shares[n] = {};
    if (clip != gltf::kNone) durations[n] = rig.model.clips[clip].duration;
  }
  const std::size_t leader = shares[1].weight > shares[0].weight ? 1 : 0;
  if (shares[leader].weight == 0) return;

  Timeline timeline{durations[0], animation.loop, animation.speed, shares[leader].clip};
  std::array<double, 2> units{1, 1};
  if (animation.clip.empty()) {
    // The clips of a mix all take as long for a cycle, so that their feet fall together.
    const double cycle = durations[0] * shares[0].weight + durations[1] * shares[1].weight;
    units = durations;
    timeline.length = 1;
    timeline.speed = cycle > 0 ? animation.speed / cycle : 0;
    timeline.seconds_in_unit = std::max(durations[leader], kTimeTolerance);
  }
  const double step = advance(playback.head, animation.time, seconds, timeline, events);
  for (std::size_t n = 0; n < shares.size(); ++n) {
    shares[n].time = static_cast<float>(animation.time * units[n]);
    shares[n].step = static_cast<float>(step * units[n]);
    shares[n].loops = animation.loop;
  }
}

/// With no seconds, it takes only the entities that have not played yet.
auto play_all(double seconds) {
  return [seconds](holm::Query<Animation, holm::Optional<Playback>> animations,
                   holm::Query<const holm::Parent, holm::With<Layer>> layers, Meshes meshes,
                   Prefabs prefabs,
                   holm::Query<holm::With<Playback>, holm::Without<Animation>> stopped,
                   holm::Writer<MarkerPassed> passed, holm::Writer<ClipEnded> ended,
                   holm::Context& ctx, holm::Commands& commands) {
    stopped.each([&](holm::Entity entity) { commands.remove<Playback>(entity); });
    animations.each([&](holm::Entity entity, Animation& animation, Playback* playback) {
      if (playback != nullptr && seconds == 0) return;
      const holm::Parent* base = layers.get(entity);
      const holm::Entity owner = base != nullptr ? base->entity : entity;
      const Rig* rig = rig_of(owner, meshes, prefabs);
      if (rig == nullptr && model_of(owner, meshes, prefabs).empty()) {
        report_once(
            "an Animation has no model to play on; put it beside a Mesh with a model, "
            "or on the root of a model that is a prefab");
      }
      if (rig == nullptr) return;
      const ClipEvents events{entity, animation.markers, passed, ended};
      if (playback != nullptr) return play(animation, *playback, seconds, *rig, events);
      // A layer that comes in the middle of a game fades in.
      Playback first{.head = {animation.clip, animation.time},
                     .mix = animation.mix,
                     .fade = base != nullptr && ctx.tick() > 0 ? 0.0F : 1.0F};
      play(animation, first, seconds, *rig, events);
      commands.add(entity, first);
    });
  };
}

}  // namespace

void declare_playback(Schedule& schedule) {
  schedule.each_tick("play", play_all(schedule.tick_length()));
  schedule.for_new_entities("play-new", play_all(0));
}
