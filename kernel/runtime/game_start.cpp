// From a spec to a game that is ready for its first frame.
#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "kernel/files/save_file.hpp"
#include "kernel/host/wire.hpp"
#include "kernel/runtime/game.hpp"
#include "kernel/runtime/migration.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {
namespace {

absl::Status with_subject(const std::string& subject, const absl::Status& status) {
  if (status.ok()) return status;
  const std::string prefix = subject + ": ";
  return {status.code(), prefix + absl::StrReplaceAll(status.message(), {{"\n", "\n" + prefix}})};
}

}  // namespace

absl::Status Game::start() try { return launch(); } catch (const std::bad_alloc&) {
  const absl::Status status =
      absl::ResourceExhaustedError("there is not enough memory for the world");
  return spec_.load().empty() ? status : cannot_load(status);
}

absl::Status Game::launch() {
  std::optional<v1::Save> save;
  if (absl::Status status = open_files(save); !status.ok()) return status;
  absl::StatusOr<ecs::Registry> saved = save ? saved_types(save->world()) : ecs::Registry();
  if (!saved.ok()) return cannot_load(saved.status());

  // The audition takes the scenes, which can be large.
  v1::GameSpec wanted = spec_;
  spec_.clear_scene();
  spec_.clear_scenes();
  audition_.emplace(std::move(wanted), host_,
                    Audition::Present{seats_, *saved, lineup_, *saved, clock_.rate(), spec_});
  absl::Status status = await_audition();
  seats_ = std::move(audition_->newcomers);
  std::optional<ecs::Registry> registry = std::move(audition_->registry);
  lineup_ = std::move(audition_->lineup);
  audition_.reset();
  if (!status.ok() || spec_.declare_only() || spec_.plan_only()) return status;

  state_.emplace(*std::move(saved), spec_.verify() || !spec_.faults().no_rollback(), clock_.rate());
  const std::size_t most_at_once =
      spec_.jobs() == 0 ? std::numeric_limits<std::size_t>::max() : spec_.jobs();
  runner_.emplace(host_, *state_, seats_, trace_,
                  Runner::Settings{most_at_once, spec_.verify(), spec_.capsules(),
                                   [this] { return serve_while_held(); }});
  status = begin_world(*std::move(registry), std::move(save));
  return status.ok() ? check_replay() : status;
}

absl::Status Game::cannot_load(const absl::Status& status) {
  return with_subject("cannot load " + resolve(spec_.load()), status);
}

absl::Status Game::open_files(std::optional<v1::Save>& save) {
  if (!spec_.load().empty()) {
    absl::StatusOr<v1::Save> loaded = read_save(resolve(spec_.load()));
    if (!loaded.ok()) return loaded.status();
    save = *std::move(loaded);
  }
  if (!spec_.replay().empty()) {
    absl::StatusOr<Replay> replay = Replay::open(resolve(spec_.replay()));
    if (!replay.ok()) return replay.status();
    replay_ = *std::move(replay);
  }
  return spec_.trace().empty() ? absl::OkStatus() : trace_.open(resolve(spec_.trace()));
}

absl::Status Game::await_audition() {
  while (!stopping_) {
    const absl::StatusOr<bool> is_ready = audition_->advance();
    if (!is_ready.ok() || *is_ready) return is_ready.status();
    if (std::ranges::any_of(audition_->newcomers,
                            [](const Seat& seat) { return seat.plugin->is_held(); }))
      serve_while_held();
    host_.server.poll(audition_->next_deadline());
  }
  return absl::CancelledError("stopped before the game began");
}

// A save goes in before the cursors are opened, so that a system that is new to it starts at now. A
// scene goes in after, so that its components count as added.
absl::Status Game::begin_world(ecs::Registry registry, std::optional<v1::Save> save) {
  ecs::World& world = state_->world;
  state_->seed = replay_ ? replay_->header().seed() : spec_.seed();
  if (save) {
    const absl::Status status = ecs::restore(world, from_wire(std::move(*save->mutable_world())));
    if (!status.ok()) return cannot_load(status);
    state_->tick = save->tick();
    state_->seed = save->seed();
    clock_.set_phase(save->phase());
  }
  absl::StatusOr<Migration> migration = Migration::prepare(world, registry, lineup_->plan);
  if (!migration.ok()) return cannot_load(migration.status());
  migration->begin(world, std::move(registry));
  install(*std::exchange(lineup_, std::nullopt), save ? *save : v1::Save::default_instance());

  absl::Status status = save
                            ? cannot_load(migration->finish(world, lineup_->plan, seats_, *runner_))
                            : with_subject("the scene does not fit", lineup_->scene.add_to(world));
  if (!status.ok()) return status;
  report_undeclared_types(true);
  // A recording has them.
  for (int i = 0; save && !replay_ && i < save->posts_size(); ++i) post_for_run(save->posts(i));
  turn_away_posts(migration->changed());

  for (Seat& seat : seats_) {
    if (!runner_->prepare(seat))
      return absl::AbortedError("the game cannot start without " + seat.plugin->name());
  }
  return with_subject("the game cannot start", plan_->run_start_hooks());
}

void Game::report_undeclared_types(bool also_of_absent_packages) {
  for (const ecs::TypeId id : lineup_->undeclared) {
    const std::string& name = world().registry().type(id).name;
    const std::string package(ecs::package_of(name));
    if (world().count(id) == 0) continue;
    if (find_seat(seats_, package) != nullptr) {
      runner_->report_once(
          absl::StrCat("the world has values of ", name, ", which ", package,
                       " no longer declares. They stay; if the type was renamed, declare \"",
                       name.substr(package.size() + 1), "\" with `formerly`, and they come back"));
    } else if (also_of_absent_packages) {
      runner_->report_once(absl::StrCat(
          "the save has data of the package ", package,
          ", which this game lacks. It stays; if the package was renamed, add formerly = [\"",
          package, "\"] to its manifest, and it comes back"));
    }
  }
}

void Game::install(Lineup lineup, const v1::Save& history) {
  lineup_ = std::move(lineup);
  std::size_t position = 0;
  for (const Lineup::Member& member : lineup_->members) {
    Seat& seat = *find_seat(seats_, member.name);
    seat.position = position++;
    seat.systems.clear();
    seat.plugin->set_welcome(member.welcome);
  }
  seats_.sort([](const Seat& left, const Seat& right) { return left.position < right.position; });
  ++lineups_;
  host_.limits = Limits(lineup_->spec.faults());
  host_.memory.set_limit(host_.limits.memory);
  state_->scenes = lineup_->scenes;
  state_->scene_names.clear();
  for (const v1::SceneInfo& scene : lineup_->scene_infos)
    state_->scene_names.push_back(scene.name());
  state_->manual_systems.clear();
  runner_->reseat();
  plan_.emplace(lineup_->plan, *state_, seats_, *runner_);
  plan_->load_from(history, lineup_->plan.composition);
  note_trials();
}

absl::Status Game::check_replay() {
  if (!replay_) return absl::OkStatus();
  const v1::RecordingHeader& header = replay_->header();
  if (header.tick_rate() != clock_.rate()) {
    return replay_->refusal(absl::StrCat("it has ", header.tick_rate(),
                                         " ticks a second, and this game has ", clock_.rate()));
  }
  if (header.tick() != ticks()) {
    return replay_->refusal(
        absl::StrCat("it begins at tick ", header.tick(), ", and this game is at tick ", ticks(),
                     "; start from the save or scene that it was recorded from"));
  }
  for (const v1::Type& type : header.types()) {
    const absl::Status status = world().registry().find_like(from_wire(type)).status();
    if (absl::IsFailedPrecondition(status)) return replay_->refusal(status.message());
  }
  // Playing the same input into a changed game is how a fix is tried out.
  if (header.hash() != ecs::world_hash(world())) {
    host_.console.report(
        "the recording began with another world than this one, so it may end differently");
  }
  const Builds recorded(header.builds().begin(), header.builds().end());
  for (const std::string& line : compare_builds(recorded, builds(), ticks()))
    host_.console.report(line);
  return absl::OkStatus();
}

}  // namespace holm::kernel
