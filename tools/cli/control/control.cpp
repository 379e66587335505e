// The commands that talk to a running game, through proto/holm/v1/control.proto.
#include <absl/strings/str_cat.h>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/control/manual_call.hpp"
#include "tools/cli/control/status_text.hpp"
#include "tools/cli/run/run_files.hpp"
#include "tools/game/scenes/scene.hpp"
#include "tools/game/values/typed_values.hpp"
#include "tools/live/control_client.hpp"
#include "tools/live/run_record.hpp"

namespace holm::tools {
namespace {

constexpr std::chrono::seconds kStopTimeout{20};

template <typename Request>
auto call(const Target& target, const Request& request) {
  return ControlClient(RunningGame::find(target.game, target.pid).socket).call(request);
}

void show_tick(const v1::TimeReply& reply, const std::string& verb, bool json) {
  print(json ? absl::StrCat("{\"tick\": ", reply.tick(), "}\n")
             : absl::StrCat(verb, " at tick ", reply.tick(), "\n"));
}

std::vector<v1::Type> types_in(const v1::Description& game) {
  return {game.types().begin(), game.types().end()};
}

// The kernel knows no precedence, and would take events from any tool that follows them.
std::string type_to_query(const TypeNames& types, const std::string& name) {
  const std::initializer_list<v1::Role> roles{v1::ROLE_COMPONENT, v1::ROLE_RESOURCE};
  if (const v1::Type* type = types.find(name, roles)) return type->name();
  const auto meanings = types.meanings(name);
  if (meanings.size() == 1 && meanings.front()->role() == v1::ROLE_EVENT)
    throw Error(meanings.front()->name() + " is an event; ask for components or resources");
  throw Error(types.explain(name, roles));
}

void apply(const Target& target, v1::PostRequest& request, const std::string& subject) {
  request.set_wait(true);
  const v1::PostReply reply = call(target, request);
  for (const v1::PostReply::Result& result : reply.results()) {
    if (result.kind() != v1::PostReply::Result::KIND_APPLIED)
      throw Error(absl::StrCat(subject, ": ", result.reason()));
  }
}

}  // namespace

void show_status(const Target& target, bool json) {
  const v1::GameStatus status = call(target, v1::StatusRequest());
  print(json ? status_json(status) : status_table(status));
}

void show_query(const Target& target, const std::vector<std::string>& types, bool json) {
  const std::vector<v1::Type> all = types_in(call(target, v1::DescribeRequest()));
  const TypeNames names(all, Precedence::in_game(target.game));
  v1::QueryRequest request;
  for (const std::string& name : types) request.add_types(type_to_query(names, name));
  const v1::Snapshot found = call(target, request);
  const Extent extent = types.empty() ? Extent::kWhole : Extent::kPart;
  print(json ? write_scene(found, extent) : write_listing(found, extent));
}

void restart_plugin(const Target& target, const std::string& plugin, bool json) {
  v1::RestartRequest request;
  request.set_plugin(plugin);
  const v1::RestartReply reply = call(target, request);
  print(json ? plugin_json(reply.plugin()) + '\n'
             : absl::StrCat(plugin, " restarted, with pid ", reply.plugin().pid(), "\n"));
}

void stop_game(const Target& target) {
  const RunningGame game = RunningGame::find(target.game, target.pid);
  try {
    ControlClient(game.socket).call(v1::StopRequest());
    game.wait_until_ended();
  } catch (const GameEnded&) {
    // A game that is ending already has closed its socket, but may still be writing its files.
    if (game.ends_within(kStopTimeout)) return;
    throw Error(absl::StrCat("the game does not answer; end it with `kill ", game.pid, "`"));
  }
}

void set_paused(const Target& target, bool paused, bool json) {
  v1::PaceRequest request;
  request.set_paused(paused);
  show_tick(call(target, request), paused ? "paused" : "resumed", json);
}

void set_speed(const Target& target, double factor, bool json) {
  v1::PaceRequest request;
  request.set_time_scale(factor);
  show_tick(call(target, request), absl::StrCat("speed set to ", factor), json);
}

void step_game(const Target& target, std::uint64_t ticks, bool json) {
  v1::StepRequest request;
  request.set_ticks(ticks);
  show_tick(call(target, request), "paused", json);
}

void save_game(const Target& target, const fs::path& file, bool json) {
  v1::SaveRequest request;
  request.set_path(kernel_path(file));
  show_tick(call(target, request), "saved " + file.string(), json);
}

void load_game(const Target& target, const fs::path& file) {
  v1::PostRequest request;
  request.add_posts()->mutable_load()->set_path(kernel_path(file));
  apply(target, request, "load");
}

void reset_game(const Target& target, std::optional<std::uint64_t> seed) {
  v1::PostRequest request;
  v1::Post::Reset& reset = *request.add_posts()->mutable_reset();
  if (seed) reset.set_seed(*seed);
  apply(target, request, "reset");
}

void set_field(const Target& target, const std::optional<std::string>& entity,
               const std::string& field, const std::string& value) {
  const std::vector<v1::Type> types = types_in(call(target, v1::DescribeRequest()));
  const TypeNames names(types, Precedence::in_game(target.game));
  v1::PostRequest request;
  for (v1::Post::Set& change : read_assignment(names, entity, field, value)) {
    *request.add_posts()->mutable_set() = std::move(change);
  }
  apply(target, request, entity.value_or(field));
}

ExitStatus call_system(const Target& target, const std::string& system,
                       const std::optional<std::string>& argument, bool json) {
  const v1::Description game = call(target, v1::DescribeRequest());
  const ManualCall manual(game, system, Precedence::in_game(target.game));
  const v1::PostReply::Result result = call(target, manual.request(argument)).results().at(0);
  const bool committed = result.kind() == v1::PostReply::Result::KIND_APPLIED;
  print(json ? manual.result_json(result) : manual.answer_text(result));
  if (!committed) say(manual.failure_message(result));
  return committed ? kFine : kWrongInput;
}

}  // namespace holm::tools
