#include "kernel/execute/game_instance.hpp"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

GameInstance::GameInstance(v1::GameSpec spec, Host& host, WhileHeld while_held)
    : spec(std::move(spec)),
      host(host),
      while_held(std::move(while_held)),
      clock(tick_rate_of(this->spec)) {}

GameInstance::~GameInstance() {
  // Replies must be given or dropped before the server can shut down.
  posts.clear();
  for (PluginSlot& slot : slots) exiting.add(std::move(slot.plugin));
  exiting.wait_for_all(host.server);
}

void GameInstance::create_world(ecs::Registry registry) {
  state_.emplace(std::move(registry), spec.verify() || !spec.faults().no_rollback(), clock.rate());
  const std::size_t most_at_once =
      spec.jobs() == 0 ? std::numeric_limits<std::size_t>::max() : spec.jobs();
  runner_.emplace(RunContext{host, *state_, slots, trace, while_held}, most_at_once, spec.verify());
}

void GameInstance::install(GameConfig next, const v1::Save& history) {
  config = std::move(next);
  std::size_t position = 0;
  for (const GameConfig::Member& member : config->members) {
    PluginSlot& slot = *find_slot(slots, member.name);
    slot.position = position++;
    slot.systems.clear();
    slot.plugin->set_welcome(member.welcome);
  }
  slots.sort([](const PluginSlot& left, const PluginSlot& right) {
    return left.position < right.position;
  });
  ++installs_;
  host.limits = Limits(config->spec.faults());
  host.memory.set_limit(host.limits.memory);
  state_->scenes = config->scenes;
  state_->scene_names.clear();
  for (const v1::SceneInfo& scene : config->scene_infos)
    state_->scene_names.push_back(scene.name());
  state_->manual_systems.clear();
  runner_->attempts().dispatcher().reset_call_stacks();
  plan_.emplace(config->plan, *runner_);
  plan_->load_from(history, config->plan.composition);
}

v1::Save GameInstance::history() const {
  v1::Save save;
  plan_->save_to(save);
  save.set_tick(ticks());
  save.set_seed(state_->seed);
  save.set_phase(clock.phase());
  return save;
}

void GameInstance::start_world() {
  const absl::Status status = plan_->run_start_hooks();
  // An earlier build gets its turn at them.
  if (status.ok() || has_failed_trial(slots)) return;
  has_failed_to_start_ = true;
  host.console.report_error(
      absl::AbortedError(absl::StrCat("the game cannot start again: ", status.message())));
  host.request_stop();
}

void GameInstance::drop_stale_posts(const ecs::TypeSet& changed) {
  kernel::drop_stale_posts(posts, changed, *state_, host.console);
}

void GameInstance::report_undeclared_types(bool also_of_absent_packages) {
  for (const ecs::TypeId id : config->undeclared) {
    const std::string& name = world().registry().type(id).name;
    const std::string package(ecs::package_of(name));
    if (world().count(id) == 0) continue;
    if (find_slot(slots, package) != nullptr) {
      host.console.report_once(
          absl::StrCat("the world has values of ", name, ", which ", package,
                       " no longer declares. They stay; if the type was renamed, declare \"",
                       name.substr(package.size() + 1), "\" with `formerly`, and they come back"));
    } else if (also_of_absent_packages) {
      host.console.report_once(absl::StrCat(
          "the save has data of the package ", package,
          ", which this game lacks. It stays; if the package was renamed, add formerly = [\"",
          package, "\"] to its manifest, and it comes back"));
    }
  }
}

PluginSlot* GameInstance::backend() {
  const auto found = std::ranges::find_if(
      slots, [](const PluginSlot& slot) { return slot.plugin->declared()->backend(); });
  return spec.headless() || found == slots.end() ? nullptr : &*found;
}

bool GameInstance::awaits_guest() const {
  return std::ranges::any_of(slots,
                             [](const PluginSlot& slot) { return slot.plugin->awaits_guest(); });
}

}  // namespace holm::kernel
