#include "tests/benchmarks/harness/bare_stream.hpp"

#include <grpcpp/create_channel_posix.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <filesystem>
#include <optional>

#include "holm/v1/plugin.grpc.pb.h"
#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/harness/process.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::benchmarks {

struct BareStream::Server {
  // Any tag will do: a round trip is over when both its operations are.
  void complete(int operations) {
    for (int i = 0; i < operations; ++i) {
      void* tag = nullptr;
      bool ok = false;
      require(queue->Next(&tag, &ok) && ok, "the bare stream broke");
    }
  }

  harness::TemporaryFolder folder;
  v1::Plugins::AsyncService service;
  std::unique_ptr<grpc::ServerCompletionQueue> queue;
  std::unique_ptr<grpc::Server> server;
  grpc::ServerContext context;
  grpc::ServerAsyncReaderWriter<v1::ToPlugin, v1::FromPlugin> stream{&context};
  std::optional<harness::Process> peer;
  v1::ToPlugin call;
  v1::FromPlugin answer;
};

// Both ends have the kernel's and the SDK's settings, so that the baseline is no slower for want of
// one.
void BareStream::echo(const std::string& socket) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  socket.copy(address.sun_path, sizeof address.sun_path - 1);
  const int descriptor = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  require(descriptor >= 0 && ::connect(descriptor, reinterpret_cast<const sockaddr*>(&address),
                                       sizeof address) == 0,
          "cannot connect to " + socket);
  grpc::ChannelArguments arguments;
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  const auto stub =
      v1::Plugins::NewStub(grpc::CreateCustomInsecureChannelFromFd("echo", descriptor, arguments));

  grpc::ClientContext context;
  const auto stream = stub->Attach(&context);
  v1::FromPlugin answer;
  for (v1::ToPlugin call; stream->Read(&call);) {
    answer.mutable_done()->set_id(call.run().id());
    stream->Write(answer);
  }
}

BareStream::BareStream() : server_(std::make_unique<Server>()) {
  Server& it = *server_;
  const std::string socket = it.folder.path("socket");
  grpc::ServerBuilder builder;
  builder.AddListeningPort("unix:" + socket, grpc::InsecureServerCredentials());
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.RegisterService(&it.service);
  it.queue = builder.AddCompletionQueue();
  it.server = builder.BuildAndStart();
  require(it.server != nullptr, "cannot listen on " + socket);

  it.service.RequestAttach(&it.context, &it.stream, it.queue.get(), it.queue.get(), this);
  it.peer.emplace(
      harness::Launch{{std::filesystem::read_symlink("/proc/self/exe"), kEchoFlag, socket}});
  it.complete(1);
}

BareStream::~BareStream() {
  server_->stream.Finish(grpc::Status::OK, this);
  void* tag = nullptr;
  bool ok = false;
  server_->queue->Next(&tag, &ok);
  server_->peer.reset();
  server_->server->Shutdown(std::chrono::system_clock::now());
  server_->queue->Shutdown();
  while (server_->queue->Next(&tag, &ok)) {
  }
}

void BareStream::round_trip() {
  Server& it = *server_;
  it.call.mutable_run()->set_id(it.call.run().id() + 1);
  it.stream.Read(&it.answer, this);
  it.stream.Write(it.call, this);
  it.complete(2);
  require(it.answer.done().id() == it.call.run().id(), "the bare stream gave a wrong answer");
}

}  // namespace holm::benchmarks
