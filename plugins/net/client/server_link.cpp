#include "server_link.hpp"

#include <absl/strings/match.h>

#include <cstdio>
#include <thread>

#include "net.grpc.pb.h"
#include "protocol/manifest_diff.hpp"

namespace {

constexpr std::chrono::milliseconds kRetryPeriod{200};

// A new one for each attempt, since a channel waits longer and longer between its own.
std::shared_ptr<grpc::Channel> channel_to(const Settings& settings) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxUpdateBytes + 1024);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return grpc::CreateCustomChannel("dns:///" + settings.join,
                                   settings.certificate.empty()
                                       ? grpc::InsecureChannelCredentials()
                                       : grpc::SslCredentials({settings.certificate, "", ""}),
                                   arguments);
}

/// What is wrong with TLS, if trying again cannot help.
std::string permanent_error(const std::string& failure) {
  if (absl::StrContains(failure, "certificate verify failed"))
    return "its certificate is not the one of --tls-cert, or is out of date";
  if (absl::StrContains(failure, "Peer name"))
    return "its certificate is for another name; join by a name or address that it lists";
  if (absl::StrContains(failure, "wrong version number")) return "it has no TLS; drop --tls-cert";
  return "";
}

}  // namespace

ServerLink::ServerLink(Settings settings, std::chrono::duration<double> patience,
                       std::function<bool(const wire::Update&)> deliver)
    : settings_(std::move(settings)), patience_(patience), deliver_(std::move(deliver)) {}

void ServerLink::set_manifest(SharedManifest manifest) {
  const std::lock_guard lock(mutex_);
  manifest_ = std::move(manifest);
}

void ServerLink::start(const std::string& previous_name) {
  player_name_ = previous_name;
  std::thread([this] { run(); }).detach();
}

void ServerLink::send(wire::ClientCommands commands) {
  wire::FromClient message;
  *message.mutable_commands() = std::move(commands);
  const std::lock_guard lock(mutex_);
  if (state_.accepts_commands && !outbox_->push(std::move(message))) context_->TryCancel();
}

void ServerLink::reconnect() {
  const std::lock_guard lock(mutex_);
  if (state_.has_joined) context_->TryCancel();
}

ServerLink::State ServerLink::state() {
  const std::lock_guard lock(mutex_);
  return state_;
}

void ServerLink::run() {
  auto last_contact = std::chrono::steady_clock::now();
  for (bool is_first = true;; is_first = false) {
    const auto [had_joined, failure] = attempt();
    if (state().exit_reason) return;
    if (const std::string error = permanent_error(failure); !error.empty())
      return stop("cannot join " + settings_.join + ": " + error);
    if (had_joined) {
      last_contact = std::chrono::steady_clock::now();
      std::printf("the connection is lost (%s); trying again\n", failure.c_str());
    } else if (std::chrono::steady_clock::now() - last_contact >= patience_) {
      return stop("cannot reach " + settings_.join +
                  "; see that the server runs, and that both sides have TLS or neither (" +
                  failure + ")");
    } else if (is_first) {
      std::printf("waiting for a server at %s\n", settings_.join.c_str());
    }
    std::this_thread::sleep_for(kRetryPeriod);
  }
}

ServerLink::Attempt ServerLink::attempt() {
  grpc::ClientContext context;
  Outbox<wire::FromClient> outbox;
  outbox.push(hello());
  const auto stream = wire::Session::NewStub(channel_to(settings_))->Play(&context);
  {
    const std::lock_guard lock(mutex_);
    context_ = &context;
    outbox_ = &outbox;
  }
  std::thread writer([&] { outbox.write_to(*stream); });

  Attempt result;
  for (wire::FromServer message; stream->Read(&message);) {
    if (message.has_disconnect()) {
      handle_disconnect(message.disconnect());
      result.failure = "the server says of this client: " + message.disconnect().reason();
      context.TryCancel();
    } else if (message.has_probe()) {
      wire::FromClient answer;
      answer.mutable_commands();
      outbox.push(std::move(answer));
    } else if (deliver_(message.update())) {
      handle_update(message.update());
    } else {
      context.TryCancel();
    }
  }
  {
    const std::lock_guard lock(mutex_);
    result.had_joined = std::exchange(state_.has_joined, false);
    state_.accepts_commands = false;
  }
  outbox.close();
  writer.join();
  const grpc::Status status = stream->Finish();
  if (result.failure.empty()) result.failure = status.error_message();
  return result;
}

wire::FromClient ServerLink::hello() {
  const std::lock_guard lock(mutex_);
  wire::FromClient message;
  wire::Hello& hello = *message.mutable_hello();
  hello.set_token(settings_.token);
  hello.set_secret(settings_.secret);
  hello.set_returning(!player_name_.empty());
  hello.set_name(hello.returning() ? player_name_ : settings_.name);
  hello.set_any_name(settings_.any_name && !hello.returning());
  hello.set_session(settings_.session);
  hello.set_types(manifest_->types_digest());
  hello.set_content(manifest_->content_digest());
  *hello.mutable_collections() = manifest_->collections();
  return message;
}

void ServerLink::handle_update(const wire::Update& update) {
  if (update.has_player_slot()) {
    player_name_ = update.player_slot().name();
    std::printf("playing as %s, player %u\n", player_name_.c_str(), update.player_slot().number());
  }
  const std::lock_guard lock(mutex_);
  if (!update.paused() && (update.has_player_slot() || !state_.accepts_commands))
    ++state_.resumptions;
  state_.has_joined = true;
  state_.accepts_commands = !update.paused();
}

void ServerLink::handle_disconnect(const wire::Disconnect& disconnect) {
  if (disconnect.kind() == wire::Disconnect::KIND_GAME_ENDED) {
    std::printf("%s\n", disconnect.reason().c_str());
    stop("");
  } else if (disconnect.kind() == wire::Disconnect::KIND_REFUSED) {
    const std::lock_guard lock(mutex_);
    state_.exit_reason =
        "the server refuses this client: " + disconnect.reason() +
        (disconnect.has_manifest() ? describe_differences(*manifest_, disconnect.manifest()) : "");
  }
}

void ServerLink::stop(std::string error) {
  const std::lock_guard lock(mutex_);
  state_.exit_reason = std::move(error);
}
