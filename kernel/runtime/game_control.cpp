// A game's answers to the control service.
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "holm/suggestion.hpp"
#include "kernel/host/wire.hpp"
#include "kernel/runtime/game.hpp"
#include "kernel/world/browsing.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {

bool Game::serve_while_held() {
  was_held_ = is_held_ = true;
  control_.serve_urgent();
  is_held_ = false;
  return stopping_;
}

absl::StatusOr<Seat*> Game::seat_named(const std::string& plugin) {
  if (Seat* seat = find_seat(known_seats(), plugin)) return seat;
  std::vector<std::string> names;
  for (const Seat& seat : known_seats()) names.push_back(seat.plugin->name());
  return absl::NotFoundError("no plugin \"" + plugin + '"' + suggestion(plugin, names));
}

v1::GameStatus Game::status(bool with_hash) {
  v1::GameStatus status;
  for (const Seat& seat : known_seats()) *status.add_plugins() = seat.status();
  status.set_paused(direction_.paused);
  status.set_time_scale(direction_.time_scale);
  if (!has_world()) return status;
  status.set_tick(ticks());
  if (with_hash && !is_held_) status.set_hash(ecs::world_hash(world()));
  status.set_entities(world().index().living());
  status.set_dropped_commands(world().dropped().total());
  status.set_lost_events(runner_->record.lost_events);
  status.set_dropped_seconds(std::chrono::duration<double>(clock_.dropped()).count());
  return status;
}

void Game::answer(const v1::StatusRequest& request, const Reply<v1::GameStatus>& reply) {
  v1::GameStatus answer = status(!request.without_hash());
  if (!request.with_systems() || !has_world()) return reply(std::move(answer));
  for (const Seat& seat : known_seats()) {
    for (const BoundSystem* system : seat.systems) {
      v1::SystemStatus& entry = *answer.add_systems();
      entry.set_name(system->name());
      entry.set_finished_runs(system->finished_runs);
      entry.set_run_seconds(std::chrono::duration<double>(system->run_time).count());
    }
  }
  reply(std::move(answer));
}

void Game::answer(const v1::LogRequest& request, const Reply<v1::LogReply>& reply) {
  reply(host_.console.logbook().after(request.after()));
}

void Game::answer(const v1::BrowseRequest& request, const Reply<v1::Page>& reply) {
  const absl::StatusOr<ecs::Page> found = ecs::browse(
      world(), {.words = {request.words().begin(), request.words().end()},
                .index = request.has_index() ? std::optional(request.index()) : std::nullopt,
                .first_index = request.first_index(),
                .limit = request.limit()});
  if (!found.ok()) return reply(found.status());
  v1::Page page;
  *page.mutable_entities() = to_wire(ecs::select_entities(world(), found->entities));
  page.set_matches(found->matches);
  page.set_matches_before(found->matches_before);
  reply(std::move(page));
}

void Game::answer(const v1::QueryRequest& request, const Reply<v1::Snapshot>& reply) {
  const ecs::Registry& registry = world().registry();
  std::vector<ecs::TypeId> ids;
  ecs::TypeSet events;
  for (const std::string& name : request.types()) {
    const absl::StatusOr<ecs::TypeId> id = registry.find_typed(name);
    if (!id.ok()) return reply(absl::InvalidArgumentError(id.status().message()));
    const ecs::Type& type = registry.type(*id);
    if (type.role > ecs::Role::kEvent) {
      return reply(absl::InvalidArgumentError(
          type.name + " is not in the world; ask for components or resources"));
    }
    if (type.role == ecs::Role::kEvent) {
      ecs::insert(events, *id);
    } else {
      ids.push_back(*id);
    }
  }
  ecs::Snapshot snapshot =
      ids.empty() && !events.empty() ? ecs::select_nothing(world()) : ecs::select(world(), ids);
  for (const ecs::TypeId event : events) {
    ecs::Cursor& cursor = state_->world.watch(kToolReader, event, ecs::Topic::kEvents);
    ecs::add_unread(world(), cursor, snapshot);
    state_->world.feeds().advance(cursor);
  }
  reply(to_wire(std::move(snapshot)));
}

void Game::answer(const v1::InviteRequest& request, const Reply<v1::Invitation>& reply) {
  const absl::StatusOr<Seat*> seat = seat_named(request.plugin());
  if (!seat.ok()) return reply(seat.status());
  v1::Invitation invitation;
  *invitation.mutable_plugin() = (*seat)->plugin->invite();
  invitation.set_language((*seat)->status().language());
  reply(std::move(invitation));
}

void Game::answer(const v1::RestartRequest& request, const Reply<v1::RestartReply>& reply) {
  const std::string& plugin = request.plugin();
  const absl::StatusOr<Seat*> found = seat_named(plugin);
  if (!found.ok()) return reply(found.status());
  Seat& seat = **found;
  if (seat.plugin->is_external())
    return reply(absl::FailedPreconditionError(plugin + " is external; start it again yourself"));
  seat.restart();
  if (!runner_->prepare(seat))
    return reply(absl::AbortedError(plugin + " did not start; the game's output says why"));
  v1::RestartReply restarted;
  *restarted.mutable_plugin() = seat.status();
  reply(restarted);
}

void Game::answer(const v1::DescribeRequest&, const Reply<v1::Description>& reply) {
  v1::Description description;
  for (ecs::TypeId id = 0; id < world().registry().size(); ++id)
    *description.add_types() = to_wire(world().registry().type(id));
  *description.mutable_plan() = lineup_->report;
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
