// Few of the SDK's files include gRPC, which is slow to compile.
#include "process/connection.hpp"

#include <absl/synchronization/mutex.h>
#include <grpc/grpc.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel_posix.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <optional>
#include <system_error>

#include "holm/v1/control.grpc.pb.h"
#include "holm/v1/plugin.grpc.pb.h"
#include "process/pipes.hpp"

namespace holm::detail {
namespace {

/// The descriptor of a connected socket, or -1 with errno set.
int connect_to(const char* path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  if (std::strlen(path) >= sizeof(address.sun_path)) {
    errno = ENAMETOOLONG;
    return -1;
  }
  std::memcpy(address.sun_path, path, std::strlen(path) + 1);
  const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (descriptor < 0 ||
      connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0) {
    return descriptor;
  }
  const int cause = errno;
  close(descriptor);
  errno = cause;
  return -1;
}

}  // namespace

void start_grpc() {
  // Distributions build Abseil with this check, which takes a stack trace at many of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc_init();
}

// A channel over a socket that is already connected has no resolver, balancer or retries, which
// makes both the start and each message cheaper.
std::shared_ptr<grpc::Channel> open_channel(const char* socket_path) {
  const int descriptor = connect_to(socket_path);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  start_grpc();
  grpc::ChannelArguments arguments;
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  return grpc::CreateCustomInsecureChannelFromFd("holm", descriptor, arguments);
}

struct Connection::Grpc {
  explicit Grpc(const std::shared_ptr<grpc::Channel>& channel)
      : plugins(channel), control(channel), stream(plugins.Attach(&context)) {}

  v1::Plugins::Stub plugins;
  v1::Control::Stub control;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::FromPlugin, v1::ToPlugin>> stream;
  std::mutex writing;
  bool closed = false;
  std::optional<PipeStream> pipes;
  bool uses_pipes = false;
};

Connection::Connection(const char* socket_path)
    : grpc_(std::make_unique<Grpc>(open_channel(socket_path))) {}

Connection::~Connection() = default;

bool Connection::send(const v1::FromPlugin& message) {
  const std::lock_guard lock(grpc_->writing);
  if (grpc_->closed) return false;
  if (grpc_->uses_pipes) return grpc_->pipes->send(message);
  grpc_->uses_pipes = grpc_->pipes && message.has_declare();
  return grpc_->stream->Write(message);
}

bool Connection::receive(v1::ToPlugin& message) {
  return grpc_->uses_pipes ? grpc_->pipes->receive(message) : grpc_->stream->Read(&message);
}

void Connection::open_pipes(const v1::Shortcut& paths) { grpc_->pipes.emplace(paths); }

Answer<> Connection::post(const v1::PostRequest& request) {
  grpc::ClientContext context;
  v1::PostReply reply;
  const grpc::Status status = grpc_->control.Post(&context, request, &reply);
  return status.ok() ? Answer<>() : Answer<>(status.error_message());
}

Answer<GameStatus> Connection::status() {
  static constexpr std::array kStates{"", "starting", "running", "quarantined", "debugging"};
  grpc::ClientContext context;
  v1::StatusRequest request;
  request.set_without_hash(true);
  v1::GameStatus reply;
  const grpc::Status outcome = grpc_->control.Status(&context, request, &reply);
  if (!outcome.ok()) return {Answer<>(outcome.error_message()), {}};
  GameStatus status{.tick = reply.tick(), .entities = reply.entities()};
  for (const v1::PluginStatus& plugin : reply.plugins()) {
    status.plugins.push_back({plugin.name(), plugin.language(), kStates.at(plugin.state()),
                              static_cast<int>(plugin.pid()), plugin.restarts(), plugin.swaps(),
                              plugin.skipped_runs(), plugin.run_seconds()});
  }
  return {{}, std::move(status)};
}

std::string Connection::finish() {
  {
    const std::lock_guard lock(grpc_->writing);
    grpc_->closed = true;
    // The stream's end could overtake what is in the pipe.
    if (!grpc_->uses_pipes) grpc_->stream->WritesDone();
  }
  for (v1::ToPlugin ignored; receive(ignored);) {
  }
  return grpc_->uses_pipes ? "" : grpc_->stream->Finish().error_message();
}

}  // namespace holm::detail
