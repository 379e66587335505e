// The commands that talk to a running game, through proto/holm/v1/control.proto.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/synchronization/mutex.h>
#include <grpcpp/create_channel.h>

#include "holm/v1/control.grpc.pb.h"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/run_record.hpp"
#include "tools/cli/status_text.hpp"
#include "tools/game/scene.hpp"

namespace holm::tools {
namespace {

using Stub = v1::Control::Stub;

constexpr std::chrono::seconds kPatience{20};

// Calls have no deadline: the kernel answers between ticks, and has deadlines of its own for those.
template <typename Request, typename Reply>
grpc::Status try_call(const RunningGame& game,
                      grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
                      const Request& request, Reply& reply) {
  // Debian builds Abseil with this slow check on.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // The address is a URI, in which these would mean something else.
  const std::string path =
      absl::StrReplaceAll(game.socket, {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}, {",", "%2C"}});
  Stub stub(
      grpc::CreateCustomChannel("unix:" + path, grpc::InsecureChannelCredentials(), arguments));
  grpc::ClientContext context;
  return (stub.*method)(&context, request, &reply);
}

bool has_ended(const grpc::Status& status) {
  return status.error_code() == grpc::UNAVAILABLE || status.error_code() == grpc::CANCELLED;
}

template <typename Request, typename Reply>
Reply call(const Target& target,
           grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
           const Request& request) {
  Reply reply;
  const grpc::Status status =
      try_call(RunningGame::find(target.game, target.pid), method, request, reply);
  if (has_ended(status)) throw Error("the game does not answer; it has ended, or is about to");
  if (!status.ok()) throw Error(status.error_message());
  return reply;
}

}  // namespace

void show_status(const Target& target, bool json) {
  const v1::GameStatus status = call(target, &Stub::Status, v1::StatusRequest());
  print(json ? status_json(status) : status_table(status));
}

void show_query(const Target& target, const std::vector<std::string>& types, bool json) {
  v1::QueryRequest request;
  request.mutable_types()->Assign(types.begin(), types.end());
  const v1::Snapshot found = call(target, &Stub::Query, request);
  const Extent extent = types.empty() ? Extent::kWhole : Extent::kPart;
  print(json ? write_scene(found, extent) : write_listing(found, extent));
}

void restart_plugin(const Target& target, const std::string& plugin, bool json) {
  v1::RestartRequest request;
  request.set_plugin(plugin);
  const v1::RestartReply reply = call(target, &Stub::Restart, request);
  print(json ? plugin_json(reply.plugin()) + '\n'
             : absl::StrCat(plugin, " restarted, with pid ", reply.plugin().pid(), "\n"));
}

void stop_game(const Target& target) {
  const RunningGame game = RunningGame::find(target.game, target.pid);
  v1::StopReply reply;
  const grpc::Status status = try_call(game, &Stub::Stop, v1::StopRequest(), reply);
  if (status.ok()) return game.wait_until_ended();
  // A game that is ending already has closed its socket, but may still be writing its files.
  if (!has_ended(status) || !game.ends_within(kPatience)) {
    throw Error(absl::StrCat("the game does not answer (", status.error_message(),
                             "); end it with `kill ", game.pid, "`"));
  }
}

}  // namespace holm::tools
