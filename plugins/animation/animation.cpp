// All that plays is in the world. The process keeps only what it has read from files.
#include <deps/transform.hpp>

#include "steps.hpp"

namespace {

template <class Component>
using Having = holm::Query<holm::With<Component>>;

void find_work(Having<Animator> animators, Having<Tween> tweens, Having<Tweened> targets,
               holm::Resource<Workload> workload) {
  workload->has_animators = !animators.empty();
  workload->has_tweens = !tweens.empty() || !targets.empty();
}

template <class Component>
using Gained = holm::Query<holm::Added<Component>>;

void find_new(Gained<Animation> animations, Gained<Animator> animators, Gained<Frames> frames,
              Gained<Attach> attachments, holm::Resource<Workload> workload) {
  workload->has_new_entities =
      !animations.empty() || !animators.empty() || !frames.empty() || !attachments.empty();
}

/// The start hook of `transform` has run before this package's.
void place_again(Having<Attach> attachments,
                 holm::Query<holm::With<Animation>, holm::With<deps::transform::Model>> prefabs,
                 holm::Commands& commands) {
  if (!attachments.empty() || !prefabs.empty()) commands.transact(deps::transform::refresh());
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.system("find-new", {.stage = "placement"}, find_new);
  Schedule schedule(plugin);
  schedule.each_tick("find-work", find_work);
  declare_states(schedule);
  declare_playback(schedule);
  declare_frames(schedule, plugin);
  declare_tweens(schedule, plugin);
  declare_postures(schedule);
  declare_root_motion(schedule, plugin);
  declare_prefab_nodes(schedule);
  declare_attachments(schedule);
  plugin.start("place-again", place_again);
}
