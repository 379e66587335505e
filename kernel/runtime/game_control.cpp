// A game's answers to the control service.
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "holm/suggestion.hpp"
#include "kernel/host/wire.hpp"
#include "kernel/runtime/game.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {
namespace {

v1::PluginStatus status_of(const Seat& seat) {
  v1::PluginStatus status = seat.plugin->status();
  status.set_skipped_runs(seat.skipped_runs);
  return status;
}

}  // namespace

v1::GameStatus Game::status() {
  v1::GameStatus status;
  status.set_tick(ticks());
  status.set_hash(ecs::world_hash(world()));
  status.set_entities(world().index().living());
  for (const Seat& seat : seats_) *status.add_plugins() = status_of(seat);
  status.set_dropped_commands(world().dropped().total());
  status.set_lost_events(runner_->lost_events);
  status.set_dropped_seconds(std::chrono::duration<double>(clock_.dropped()).count());
  status.set_paused(direction_.paused);
  status.set_time_scale(direction_.time_scale);
  return status;
}

void Game::answer(const v1::StatusRequest&, const Reply<v1::GameStatus>& reply) { reply(status()); }

void Game::answer(const v1::QueryRequest& request, const Reply<v1::Snapshot>& reply) {
  const ecs::Registry& registry = world().registry();
  std::vector<ecs::TypeId> ids;
  for (const std::string& name : request.types()) {
    const absl::StatusOr<ecs::TypeId> id = registry.find_typed(name);
    if (!id.ok()) return reply(absl::InvalidArgumentError(id.status().message()));
    if (const ecs::Type& type = registry.type(*id); type.role > ecs::Role::kResource) {
      const char* what = type.role == ecs::Role::kEvent ? " is an event" : " is not in the world";
      return reply(absl::InvalidArgumentError(
          absl::StrCat(type.name, what, "; ask for components or resources")));
    }
    ids.push_back(*id);
  }
  reply(to_wire(ecs::select(world(), ids)));
}

void Game::answer(const v1::RestartRequest& request, const Reply<v1::RestartReply>& reply) {
  const std::string& plugin = request.plugin();
  std::vector<std::string> names;
  names.reserve(seats_.size());
  for (const Seat& seat : seats_) names.push_back(seat.plugin->name());
  const auto found = std::ranges::find(names, plugin);
  if (found == names.end())
    return reply(absl::NotFoundError("no plugin \"" + plugin + '"' + suggestion(plugin, names)));

  Seat& seat = seats_[found - names.begin()];
  for (BoundSystem* system : seat.systems) system->skips_in_a_row = 0;
  seat.plugin->pardon();
  if (!runner_->prepare(seat))
    return reply(absl::AbortedError(plugin + " did not start; the game's output says why"));
  v1::RestartReply restarted;
  *restarted.mutable_plugin() = status_of(seat);
  reply(restarted);
}

void Game::answer(const v1::DescribeRequest&, const Reply<v1::Description>& reply) {
  v1::Description description;
  for (ecs::TypeId id = 0; id < world().registry().size(); ++id)
    *description.add_types() = to_wire(world().registry().type(id));
  *description.mutable_plan() = plan_report_;
  reply(std::move(description));
}

void Game::answer(const v1::PostRequest& request, const Reply<v1::PostReply>& reply) {
  // The recording has what plugins posted when it was made.
  if (replay_)
    return reply(
        absl::FailedPreconditionError("a recording is playing, and all input comes from it"));
  for (const v1::Post& post : request.posts()) {
    const absl::Status status = check(post);
    if (status.ok()) continue;
    if (!request.wait())
      runner_->report_once(absl::StrCat("a post is invalid: ", status.message()));
    return reply(absl::InvalidArgumentError(status.message()));
  }
  direction_.posted.push_back({request, reply});
}

void Game::answer(const v1::PaceRequest& request, const Reply<v1::TimeReply>& reply) {
  if (request.has_time_scale()) {
    if (const absl::Status status = check_time_scale(request.time_scale()); !status.ok())
      return reply(status);
    direction_.time_scale = request.time_scale();
  }
  v1::TimeReply time;
  time.set_tick(ticks());
  if (request.has_paused()) {
    direction_.paused = request.paused();
    direction_.paused_itself = false;
    for (const Direction::Steps& steps : std::exchange(direction_.steps, {})) steps.reply(time);
  }
  reply(time);
}

void Game::answer(const v1::StepRequest& request, const Reply<v1::TimeReply>& reply) {
  direction_.paused = true;
  direction_.paused_itself = false;
  direction_.steps.push_back({request.ticks(), reply});
}

void Game::answer(const v1::SaveRequest& request, const Reply<v1::TimeReply>& reply) {
  save(request.path(), reply);
}

void Game::request_stop() {
  stopping_ = true;
  wake();
}

}  // namespace holm::kernel
