// The plugin's side of the stream in holm/v1/plugin.proto. This is the SDK's only file that
// includes gRPC.
#include <absl/strings/escaping.h>
#include <absl/synchronization/mutex.h>
#include <google/protobuf/arena.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel_posix.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "catalogue.hpp"
#include "crash_report.hpp"
#include "hello.hpp"
#include "holm/plugin.hpp"
#include "holm/v1/plugin.grpc.pb.h"
#include "registry.hpp"
#include "runner.hpp"
#include "type_names.hpp"

namespace holm::detail {
namespace {

constexpr std::uint32_t kProtocolVersion = 1;

/// The descriptor of a connected socket, or -1 with errno set.
int dial(const char* path) {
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

/// A channel over a socket that is already connected has no resolver, balancer or retries, which
/// makes both the start and each message cheaper.
std::shared_ptr<grpc::Channel> open_channel(int descriptor) {
  // Distributions build Abseil with this check, which takes a stack trace at many of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::ChannelArguments arguments;
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  return grpc::CreateCustomInsecureChannelFromFd("holm", descriptor, arguments);
}

/// The message of the exception that is being handled, as text that protobuf will carry.
std::string current_reason() {
  std::string reason;
  try {
    throw;
  } catch (const std::exception& error) {
    reason = error.what();
  } catch (const char* text) {
    reason = text;
  } catch (const std::string& text) {
    reason = text;
  } catch (...) {
    reason = "an exception that is not a std::exception";
  }
  const google::protobuf::LogSilencer silence;
  v1::Failed probe;
  probe.set_reason(reason);
  const bool is_utf8 = probe.ParseFromString(probe.SerializeAsString());
  return is_utf8 ? reason : absl::CHexEscape(reason);
}

/// Each call blocks, and polls the socket on the calling thread.
class Stream {
 public:
  explicit Stream(int descriptor)
      : stub_(v1::Plugins::NewStub(open_channel(descriptor))), stream_(stub_->Attach(&context_)) {}

  bool send(const v1::FromPlugin& message) { return stream_->Write(message); }
  bool receive(v1::ToPlugin& message) { return stream_->Read(&message); }

  /// Waits for the kernel to end the stream.
  grpc::Status finish() {
    stream_->WritesDone();
    for (v1::ToPlugin ignored; receive(ignored);) {
    }
    return stream_->Finish();
  }

 private:
  std::unique_ptr<v1::Plugins::Stub> stub_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::FromPlugin, v1::ToPlugin>> stream_;
};

v1::FromPlugin make_hello(const char* package, const char* token, const TypeNames& names) {
  v1::FromPlugin message;
  v1::Hello& hello = *message.mutable_hello();
  hello.add_versions(kProtocolVersion);
  hello.set_token(token);
  hello.set_pid(getpid());
  hello.set_language("C++");
  describe_types(package, names, hello);
  return message;
}

void answer_runs(Stream& stream, Runner& runner) {
  // Parsing into a used message frees and allocates all its parts. An arena just starts over.
  std::vector<char> block(std::size_t{64} << 10U);
  google::protobuf::Arena arena(block.data(), block.size());
  v1::FromPlugin answer;
  while (true) {
    auto& message = *google::protobuf::Arena::CreateMessage<v1::ToPlugin>(&arena);
    if (!stream.receive(message)) return;
    if (!message.has_run()) throw std::runtime_error("the kernel sent something other than a run");
    runner.run(message.run(), *answer.mutable_done());
    if (!stream.send(answer)) return;
    arena.Reset();
  }
}

}  // namespace

int serve(void (*declare)(Plugin&)) {
  // The kernel reads a pipe, where the default would hold lines back, and lose them in a crash.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);

  const char* socket_path = std::getenv("HOLM_SOCKET");
  const char* token = std::getenv("HOLM_TOKEN");
  const char* package = std::getenv("HOLM_PACKAGE");
  if (socket_path == nullptr || token == nullptr || package == nullptr) {
    std::fprintf(stderr,
                 "%s is a Holm plugin, which needs HOLM_SOCKET, HOLM_TOKEN and HOLM_PACKAGE from a "
                 "running game. List its package in game.toml, and use `holm run`.\n",
                 program_invocation_short_name);
    return 2;
  }
  report_crashes(package);

  const int descriptor = dial(socket_path);
  if (descriptor < 0) {
    std::fprintf(stderr, "%s cannot reach the game at %s: %s\n", package, socket_path,
                 std::strerror(errno));
    return 1;
  }
  // Never destroyed: shutting gRPC down would only delay the end of the process.
  static Stream& stream = *new Stream(descriptor);

  bool greeted = false;
  try {
    const TypeNames names(package);
    v1::ToPlugin welcome;
    greeted = stream.send(make_hello(package, token, names));
    if (!greeted || !stream.receive(welcome)) {
      const grpc::Status status = stream.finish();
      std::fprintf(stderr, "the game ended the handshake%s%s\n", status.ok() ? "" : ": ",
                   status.error_message().c_str());
      return 1;
    }
    const Catalogue catalogue(package, welcome.welcome());
    for (TypeEntry* type : registered_types()) type->id = catalogue.id_of(names.of(*type->shape));

    Runner runner(catalogue);
    Plugin plugin(catalogue, runner);
    declare(plugin);
    v1::FromPlugin declaration;
    runner.declare(*declaration.mutable_declare());
    if (stream.send(declaration)) answer_runs(stream, runner);
    return 0;
  } catch (...) {
    note_idle();
    std::fflush(stdout);

    if (!greeted) {  // The kernel cannot tell whose stream this is.
      std::fprintf(stderr, "%s\n", current_reason().c_str());
      return 1;
    }
    v1::FromPlugin failure;
    failure.mutable_failed()->set_reason(current_reason());
    stream.send(failure);
    stream.finish();
    return 1;
  }
}

}  // namespace holm::detail
