#include "kernel/control/controlled_game.hpp"

#include <utility>

#include "absl/strings/str_cat.h"
#include "holm/suggestion.hpp"
#include "kernel/debug/capsule_recorder.hpp"
#include "kernel/debug/verifier.hpp"
#include "kernel/transport/wire.hpp"
#include "kernel/world/browsing.hpp"

namespace holm::kernel {

ControlledGame::ControlledGame(v1::GameSpec spec)
    : game_(std::move(spec), {.service = &control_.service(),
                              .serve = [this] { return control_.serve(); },
                              .serve_urgent = [this] { control_.serve_urgent(); },
                              .instrument = [this](Runner& runner) { instrument(runner); }}) {}

void ControlledGame::instrument(Runner& runner) {
  const v1::GameSpec& spec = game_.spec();
  Instruments& instruments = runner.context().instruments;
  if (!spec.capsules().empty())
    instruments.crash_recorder =
        std::make_unique<CapsuleRecorder>(runner.context(), spec.capsules());
  if (spec.verify()) instruments.checker = std::make_unique<Verifier>(runner);
}

absl::StatusOr<PluginSlot*> ControlledGame::slot_named(const std::string& plugin) {
  if (PluginSlot* slot = find_slot(game_.slots(), plugin)) return slot;
  std::vector<std::string> names;
  for (const PluginSlot& slot : game_.slots()) names.push_back(slot.plugin->name());
  return absl::NotFoundError("no plugin \"" + plugin + '"' + suggestion(plugin, names));
}

void ControlledGame::answer(const v1::StatusRequest& request, const Reply<v1::GameStatus>& reply) {
  v1::GameStatus answer = game_.status(!request.without_hash());
  if (!request.with_systems() || !game_.instance().has_world()) return reply(std::move(answer));
  for (const PluginSlot& slot : game_.slots()) {
    for (const BoundSystem* system : slot.systems) {
      v1::SystemStatus& entry = *answer.add_systems();
      entry.set_name(system->name());
      entry.set_finished_runs(system->finished_runs);
      entry.set_run_seconds(std::chrono::duration<double>(system->run_time).count());
    }
  }
  reply(std::move(answer));
}

void ControlledGame::answer(const v1::LogRequest& request, const Reply<v1::LogReply>& reply) {
  reply(game_.console().log().after(request.after()));
}

void ControlledGame::answer(const v1::BrowseRequest& request, const Reply<v1::Page>& reply) {
  const absl::StatusOr<ecs::Page> found = ecs::browse(
      game_.world(), {.words = {request.words().begin(), request.words().end()},
                      .index = request.has_index() ? std::optional(request.index()) : std::nullopt,
                      .first_index = request.first_index(),
                      .limit = request.limit()});
  if (!found.ok()) return reply(found.status());
  v1::Page page;
  *page.mutable_entities() = to_wire(ecs::select_entities(game_.world(), found->entities));
  page.set_matches(found->matches);
  page.set_matches_before(found->matches_before);
  reply(std::move(page));
}

void ControlledGame::answer(const v1::QueryRequest& request, const Reply<v1::Snapshot>& reply) {
  const ecs::Registry& registry = game_.world().registry();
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
  ecs::Snapshot snapshot = ids.empty() && !events.empty() ? ecs::select_nothing(game_.world())
                                                          : ecs::select(game_.world(), ids);
  for (const ecs::TypeId event : events) {
    ecs::Cursor& cursor = game_.instance().world().watch(kToolReader, event, ecs::Topic::kEvents);
    ecs::add_unread(game_.world(), cursor, snapshot);
    game_.instance().world().feeds().advance(cursor);
  }
  reply(to_wire(std::move(snapshot)));
}

void ControlledGame::answer(const v1::InviteRequest& request, const Reply<v1::Invitation>& reply) {
  const absl::StatusOr<PluginSlot*> slot = slot_named(request.plugin());
  if (!slot.ok()) return reply(slot.status());
  v1::Invitation invitation;
  *invitation.mutable_plugin() = (*slot)->plugin->invite();
  invitation.set_language((*slot)->status().language());
  reply(std::move(invitation));
}

void ControlledGame::answer(const v1::RestartRequest& request,
                            const Reply<v1::RestartReply>& reply) {
  const std::string& plugin = request.plugin();
  const absl::StatusOr<PluginSlot*> found = slot_named(plugin);
  if (!found.ok()) return reply(found.status());
  PluginSlot& slot = **found;
  if (slot.plugin->is_external())
    return reply(absl::FailedPreconditionError(plugin + " is external; start it again yourself"));
  slot.restart();
  if (!game_.instance().runner().preparer().prepare(slot))
    return reply(absl::AbortedError(plugin + " did not start; the game's output says why"));
  v1::RestartReply restarted;
  *restarted.mutable_plugin() = slot.status();
  reply(restarted);
}

void ControlledGame::answer(const v1::DescribeRequest&, const Reply<v1::Description>& reply) {
  v1::Description description;
  for (ecs::TypeId id = 0; id < game_.world().registry().size(); ++id)
    *description.add_types() = to_wire(game_.world().registry().type(id));
  *description.mutable_plan() = game_.instance().config->report;
  reply(std::move(description));
}

void ControlledGame::answer(const v1::PostRequest& request, const Reply<v1::PostReply>& reply) {
  // The recording has what plugins posted when it was made.
  if (game_.replay() != nullptr)
    return reply(
        absl::FailedPreconditionError("a recording is playing, and all input comes from it"));
  for (const v1::Post& post : request.posts()) {
    const absl::Status status = game_.posts().check(post);
    if (status.ok()) continue;
    if (!request.wait())
      game_.console().report_once(absl::StrCat("a post is invalid: ", status.message()));
    return reply(absl::InvalidArgumentError(status.message()));
  }
  game_.instance().posts.push_back({request, reply});
}

void ControlledGame::answer(const v1::PaceRequest& request, const Reply<v1::TimeReply>& reply) {
  if (request.has_time_scale()) {
    if (const absl::Status status = check_time_scale(request.time_scale()); !status.ok())
      return reply(status);
    game_.pacing().time_scale = request.time_scale();
  }
  v1::TimeReply time;
  time.set_tick(game_.ticks());
  if (request.has_paused()) {
    game_.pacing().paused = request.paused();
    game_.pacing().paused_itself = false;
    for (const Pacing::Steps& steps : std::exchange(game_.pacing().steps, {})) steps.reply(time);
  }
  reply(time);
}

void ControlledGame::answer(const v1::StepRequest& request, const Reply<v1::TimeReply>& reply) {
  game_.pacing().paused = true;
  game_.pacing().paused_itself = false;
  game_.pacing().steps.push_back({request.ticks(), reply});
}

void ControlledGame::answer(const v1::SaveRequest& request, const Reply<v1::TimeReply>& reply) {
  game_.saver().save(request.path(), reply);
}

void ControlledGame::answer(const v1::SwapRequest& request, const Reply<v1::SwapReply>& reply) {
  game_.swapper().request(request.game(), reply);
}

}  // namespace holm::kernel
