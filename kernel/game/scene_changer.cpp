#include "kernel/game/scene_changer.hpp"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "holm/suggestion.hpp"
#include "kernel/game/kernel_events.hpp"

namespace holm::kernel {

void SceneChanger::request(const v1::Post::ChangeScene& change) {
  const bool is_queued = std::ranges::any_of(game_.posts, [](const QueuedPosts& queued) {
    return std::ranges::any_of(queued.request.posts(), &v1::Post::has_change_scene);
  });
  if (!waiting && !is_queued) queue(change);
}

void SceneChanger::queue(const v1::Post::ChangeScene& change) {
  v1::Post post;
  *post.mutable_change_scene() = change;
  posts_.queue_from_run(std::move(post));
}

absl::StatusOr<const ecs::Scene*> SceneChanger::find(const std::string& name) const {
  if (!game_.spec.replacement_refusal().empty())
    return absl::FailedPreconditionError(game_.spec.replacement_refusal());
  const std::string path = std::filesystem::path(name).lexically_normal();
  std::vector<std::string> known;
  const ecs::Scene* scene = game_.config->scenes.data();
  for (const v1::SceneInfo& info : game_.config->scene_infos) {
    if (info.name() == name || (!name.empty() && info.path() == path)) {
      if (scene->has_room_in(game_.world())) return scene;
      return absl::ResourceExhaustedError("the world has no room for it");
    }
    known.push_back(name.find('/') == std::string::npos ? info.name() : info.path());
    ++scene;
  }
  return absl::NotFoundError("the game has no such scene" + suggestion(name, known));
}

absl::Status SceneChanger::apply(const v1::Post::ChangeScene& change) {
  const absl::StatusOr<const ecs::Scene*> scene = find(change.scene());
  if (scene.ok() && change.delay() > 0) {
    if (waiting) return absl::FailedPreconditionError("the scene is changing already");
    waiting = change;
    waiting->set_is_announced(true);
    if (!change.is_announced())
      posts_.apply(scene_changing_event(change.scene(), static_cast<float>(change.delay())));
    return absl::OkStatus();
  }

  absl::Status status = scene.status();
  if (status.ok()) {
    waiting.reset();
    despawn_all_but(change.keep());
    status = (*scene)->add_to(game_.world());
  }
  if (!status.ok()) {
    game_.host.console.report_once(
        absl::StrCat("cannot change to \"", change.scene(), "\": ", status.message()));
  }
  posts_.apply(outcome_event("holm.SceneOutcome", change.scene(), status));
  return status;
}

void SceneChanger::despawn_all_but(const std::string& keep) {
  ecs::World& world = game_.world();
  const absl::StatusOr<ecs::TypeId> tag = world.registry().find(keep, ecs::Role::kComponent);
  const auto is_tagged = [&](const ecs::Table& table) { return tag.ok() && table.column_of(*tag); };

  // The others are descendants of those that go, or of those that stay.
  std::vector<ecs::EntityId> going;
  for (const auto& table : world.tables()) {
    if (is_tagged(*table) || table->column_of(ecs::kParent)) continue;
    for (const ecs::Table::Chunk& chunk : table->chunks())
      std::ranges::copy(table->entities(chunk), std::back_inserter(going));
  }
  for (const ecs::EntityId kept : tag.ok() ? world.entities_with(*tag) : decltype(going)()) {
    ecs::EntityId ancestor = world.hierarchy().parent_of(kept);
    while (ancestor != layout::kNullEntity && !is_tagged(*world.locate(ancestor)->table))
      ancestor = world.hierarchy().parent_of(ancestor);
    if (ancestor == layout::kNullEntity) world.remove({&kept, 1}, {&ecs::kParent, 1});
  }
  world.despawn(going);
  world.clean_up();
}

void SceneChanger::advance(const v1::PlayedFrame& frame, bool is_replaying) {
  constexpr double kRounding = 1e-6;
  if (!waiting) return;
  const double seconds = frame.paused() && frame.ticks() == 0
                             ? static_cast<double>(frame.nanoseconds()) / 1e9
                             : static_cast<double>(frame.ticks()) / game_.clock.rate();
  waiting->set_delay(waiting->delay() - seconds);
  if (waiting->delay() > kRounding) return;
  waiting->set_delay(0);
  if (!is_replaying) queue(*waiting);
  waiting.reset();
}

}  // namespace holm::kernel
