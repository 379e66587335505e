#include "kernel/transport/server.hpp"

#include <grpcpp/alarm.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "holm/v1/plugin.grpc.pb.h"

namespace holm::kernel {
namespace {

// Every tag on the completion queue is one of these.
using Completion = std::function<void(bool ok)>;

constexpr std::chrono::milliseconds kTimeToFinishCalls{1000};

/// One stream. Each operation in flight holds a reference, so it lives until gRPC is done with it.
class GrpcCall : public std::enable_shared_from_this<GrpcCall> {
 public:
  using FirstMessageHandler =
      std::function<void(const std::shared_ptr<GrpcCall>&, const v1::FromPlugin& first)>;

  void await(v1::Plugins::AsyncService& service, grpc::ServerCompletionQueue& queue,
             std::function<void()> on_connect, FirstMessageHandler on_first) {
    on_connect_ = std::move(on_connect);
    on_first_ = std::move(on_first);
    service.RequestAttach(&context_, &stream_, &queue, &queue, begin(connected_));
  }

  // One message is read ahead, and no more, so a plugin cannot fill the kernel's memory.
  const v1::FromPlugin* receive() {
    if (!std::exchange(has_message_, false)) return nullptr;
    received_.Swap(&incoming_);
    stream_.Read(&incoming_, begin(read_));
    return &received_;
  }

  [[nodiscard]] bool has_ended() const { return ended_; }

  void send(const v1::ToPlugin& message) {
    if (std::exchange(writing_, true)) {
      outgoing_.push_back(message);
    } else {
      stream_.Write(message, begin(written_));
    }
  }

  void finish(const grpc::Status& status) {
    if (writing_) {
      outgoing_.clear();
      context_.TryCancel();
    } else {
      stream_.Finish(status, begin(finished_));
    }
  }

 private:
  void* begin(Completion& completion) {
    if (in_flight_++ == 0) self_ = shared_from_this();
    return &completion;
  }

  Completion counted(void (GrpcCall::*handler)(bool)) {
    return [this, handler](bool ok) {
      if (handler != nullptr) (this->*handler)(ok);
      if (--in_flight_ == 0) self_.reset();
    };
  }

  void on_connected(bool ok) {
    if (!ok) return;
    on_connect_();
    stream_.Read(&incoming_, begin(read_));
  }

  void on_read(bool ok) {
    ok = ok && incoming_.ByteSizeLong() <= kLargestRequest;
    has_message_ = ok;
    ended_ = !ok;
    if (const FirstMessageHandler handle = std::exchange(on_first_, nullptr)) {
      handle(self_, ok ? incoming_ : v1::FromPlugin::default_instance());
    }
  }

  void on_written(bool ok) {
    writing_ = ok && !outgoing_.empty();
    if (!writing_) return;
    stream_.Write(outgoing_.front(), begin(written_));
    outgoing_.pop_front();
  }

  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<v1::ToPlugin, v1::FromPlugin> stream_{&context_};
  Completion connected_ = counted(&GrpcCall::on_connected);
  Completion read_ = counted(&GrpcCall::on_read);
  Completion written_ = counted(&GrpcCall::on_written);
  Completion finished_ = counted(nullptr);
  std::function<void()> on_connect_;
  FirstMessageHandler on_first_;
  std::shared_ptr<GrpcCall> self_;
  int in_flight_ = 0;
  v1::FromPlugin incoming_;
  v1::FromPlugin received_;
  std::deque<v1::ToPlugin> outgoing_;
  bool has_message_ = false;
  bool ended_ = false;
  bool writing_ = false;
};

class GrpcStream final : public Stream {
 public:
  explicit GrpcStream(std::shared_ptr<GrpcCall> call) : call_(std::move(call)) {}
  ~GrpcStream() override { call_->finish(grpc::Status::OK); }

  const v1::FromPlugin* receive() override { return call_->receive(); }
  [[nodiscard]] bool has_ended() const override { return call_->has_ended(); }
  void send(const v1::ToPlugin& message) override { call_->send(message); }

 private:
  std::shared_ptr<GrpcCall> call_;
};

gpr_timespec to_grpc(Instant deadline) {
  if (deadline == Instant::max()) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  const std::chrono::nanoseconds wait = deadline - std::chrono::steady_clock::now();
  if (wait.count() <= 0) return gpr_inf_past(GPR_CLOCK_MONOTONIC);
  return gpr_time_from_nanos(wait.count(), GPR_TIMESPAN);
}

}  // namespace

class Server::Implementation {
 public:
  Implementation(const std::string& socket, grpc::Service* control) {
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    builder.AddListeningPort("unix:" + socket, grpc::InsecureServerCredentials());
    builder.SetMaxReceiveMessageSize(INT_MAX);
    // A plugin that is stopped in a debugger answers no pings.
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, INT_MAX);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    builder.RegisterService(&plugins_);
    if (control != nullptr) builder.RegisterService(control);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) throw std::runtime_error("cannot listen on " + socket);
    await_call();
  }

  // Shutdown() waits for calls that move only while the queue is polled.
  ~Implementation() {
    tokens.clear();
    std::atomic<bool> is_down = false;
    std::thread closer([&] {
      server_->Shutdown(std::chrono::system_clock::now() + kTimeToFinishCalls);
      is_down = true;
      wake();
    });
    while (!is_down) poll(Instant::max());
    closer.join();
    is_closed_ = true;
    queue_->Shutdown();
    while (poll(Instant::max())) {
    }
  }

  bool poll(Instant deadline) {
    void* tag = nullptr;
    bool ok = false;
    if (queue_->AsyncNext(&tag, &ok, to_grpc(deadline)) != grpc::CompletionQueue::GOT_EVENT) {
      return false;
    }
    (*static_cast<Completion*>(tag))(ok);
    return true;
  }

  void wake() {
    const std::scoped_lock lock(alarm_mutex_);
    if (!std::exchange(alarm_is_set_, true)) {
      alarm_.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &on_alarm_);
    }
  }

  /// A token's stream is null until one presents it.
  std::map<std::string, std::unique_ptr<Stream>> tokens;

 private:
  void await_call() {
    if (is_closed_) return;
    std::make_shared<GrpcCall>()->await(
        plugins_, *queue_, [this] { await_call(); },
        [this](const std::shared_ptr<GrpcCall>& call, const v1::FromPlugin& first) {
          const auto found = tokens.find(first.hello().token());
          if (found != tokens.end() && found->second == nullptr) {
            found->second = std::make_unique<GrpcStream>(call);
          } else if (!is_closed_) {
            call->finish(
                {grpc::UNAUTHENTICATED, "a stream begins with a Hello that has HOLM_TOKEN"});
          }
        });
  }

  v1::Plugins::AsyncService plugins_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  bool is_closed_ = false;
  std::mutex alarm_mutex_;
  bool alarm_is_set_ = false;
  grpc::Alarm alarm_;
  Completion on_alarm_ = [this](bool) {
    const std::scoped_lock lock(alarm_mutex_);
    alarm_is_set_ = false;
  };
};

Server::Server(std::string socket, grpc::Service* control)
    : socket_(std::move(socket)),
      implementation_(std::make_unique<Implementation>(socket_, control)),
      pipe_poller_(std::make_unique<os::PipePoller>([this] { wake(); })) {}

Server::~Server() = default;

void Server::poll(Instant deadline) {
  if (pipe_poller_->wait(Instant())) deadline = Instant();
  if (deadline > Instant()) pipe_poller_->relay();
  implementation_->poll(deadline);
  if (deadline > Instant()) pipe_poller_->wait(Instant());
}

bool Server::poll_pipes(Instant deadline) {
  constexpr std::chrono::milliseconds kLongestDelay{5};
  if (pipe_poller_->wait(std::min(deadline, std::chrono::steady_clock::now() + kLongestDelay)))
    return true;
  drain();
  return false;
}

void Server::drain() {
  pipe_poller_->wait(Instant());
  while (implementation_->poll(Instant())) {
  }
}

void Server::wake() { implementation_->wake(); }

std::string Server::issue_token() {
  std::random_device random;
  std::string token;
  for (int i = 0; i < 4; ++i) absl::StrAppend(&token, absl::Hex(random(), absl::kZeroPad8));
  expect(token);
  return token;
}

void Server::expect(const std::string& token) { implementation_->tokens.emplace(token, nullptr); }

bool Server::was_presented(const std::string& token) const {
  const auto found = implementation_->tokens.find(token);
  return found != implementation_->tokens.end() && found->second != nullptr;
}

void Server::revoke(const std::string& token) { implementation_->tokens.erase(token); }

std::unique_ptr<Stream> Server::accept(const std::string& token) {
  return was_presented(token) ? std::move(implementation_->tokens.extract(token).mapped())
                              : nullptr;
}

}  // namespace holm::kernel
