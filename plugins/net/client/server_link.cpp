#include "server_link.hpp"

#include <absl/strings/match.h>

#include <cstdio>
#include <thread>

#include "net.grpc.pb.h"

namespace {

constexpr std::chrono::milliseconds kRetryPeriod{200};

// A new one for each attempt, since a channel waits longer and longer between its own.
std::shared_ptr<grpc::Channel> channel_to(const Settings& settings) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kLargestUpdate + 1024);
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
std::string lasting_fault(const std::string& failure) {
  if (absl::StrContains(failure, "certificate verify failed"))
    return "its certificate is not the one of --tls-cert, or is out of date";
  if (absl::StrContains(failure, "Peer name"))
    return "its certificate is for another name; join by a name or address that it lists";
  if (absl::StrContains(failure, "wrong version number")) return "it has no TLS; drop --tls-cert";
  return "";
}

}  // namespace

Link::Link(Settings settings, std::chrono::duration<double> patience,
           std::function<bool(const wire::Update&)> deliver)
    : settings_(std::move(settings)), patience_(patience), deliver_(std::move(deliver)) {}

void Link::set_manifest(SharedManifest manifest) {
  const std::lock_guard lock(mutex_);
  manifest_ = std::move(manifest);
}

void Link::start(const std::string& former_name) {
  seat_name_ = former_name;
  std::thread([this] { run(); }).detach();
}

void Link::send(wire::Deeds deeds) {
  wire::FromClient message;
  *message.mutable_deeds() = std::move(deeds);
  const std::lock_guard lock(mutex_);
  if (state_.is_heard && !outbox_->push(std::move(message))) context_->TryCancel();
}

void Link::begin_again() {
  const std::lock_guard lock(mutex_);
  if (state_.is_seated) context_->TryCancel();
}

Link::State Link::state() {
  const std::lock_guard lock(mutex_);
  return state_;
}

void Link::run() {
  auto last_contact = std::chrono::steady_clock::now();
  for (bool is_first = true;; is_first = false) {
    const auto [was_seated, failure] = attempt();
    if (state().ending) return;
    if (const std::string fault = lasting_fault(failure); !fault.empty())
      return end("cannot join " + settings_.join + ": " + fault);
    if (was_seated) {
      last_contact = std::chrono::steady_clock::now();
      std::printf("the connection is lost (%s); trying again\n", failure.c_str());
    } else if (std::chrono::steady_clock::now() - last_contact >= patience_) {
      return end("cannot reach " + settings_.join +
                 "; see that the server runs, and that both sides have TLS or neither (" + failure +
                 ")");
    } else if (is_first) {
      std::printf("waiting for a server at %s\n", settings_.join.c_str());
    }
    std::this_thread::sleep_for(kRetryPeriod);
  }
}

Link::Attempt Link::attempt() {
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
    if (message.has_farewell()) {
      part(message.farewell());
      result.failure = "the server says of this client: " + message.farewell().reason();
      context.TryCancel();
    } else if (message.has_probe()) {
      wire::FromClient answer;
      answer.mutable_deeds();
      outbox.push(std::move(answer));
    } else if (deliver_(message.update())) {
      note(message.update());
    } else {
      context.TryCancel();
    }
  }
  {
    const std::lock_guard lock(mutex_);
    result.was_seated = std::exchange(state_.is_seated, false);
    state_.is_heard = false;
  }
  outbox.close();
  writer.join();
  const grpc::Status status = stream->Finish();
  if (result.failure.empty()) result.failure = status.error_message();
  return result;
}

wire::FromClient Link::hello() {
  const std::lock_guard lock(mutex_);
  wire::FromClient message;
  wire::Hello& hello = *message.mutable_hello();
  hello.set_token(settings_.token);
  hello.set_secret(settings_.secret);
  hello.set_returning(!seat_name_.empty());
  hello.set_name(hello.returning() ? seat_name_ : settings_.name);
  hello.set_any_name(settings_.any_name && !hello.returning());
  hello.set_session(settings_.session);
  hello.set_types(manifest_->types_digest());
  hello.set_content(manifest_->content_digest());
  *hello.mutable_collections() = manifest_->collections();
  return message;
}

void Link::note(const wire::Update& update) {
  if (update.has_seat()) {
    seat_name_ = update.seat().name();
    std::printf("playing as %s, player %u\n", seat_name_.c_str(), update.seat().number());
  }
  const std::lock_guard lock(mutex_);
  if (!update.paused() && (update.has_seat() || !state_.is_heard)) ++state_.hearings;
  state_.is_seated = true;
  state_.is_heard = !update.paused();
}

void Link::part(const wire::Farewell& farewell) {
  if (farewell.kind() == wire::Farewell::KIND_GAME_ENDED) {
    std::printf("%s\n", farewell.reason().c_str());
    end("");
  } else if (farewell.kind() == wire::Farewell::KIND_REFUSED) {
    const std::lock_guard lock(mutex_);
    state_.ending = "the server refuses this client: " + farewell.reason() +
                    (farewell.has_manifest() ? differences(*manifest_, farewell.manifest()) : "");
  }
}

void Link::end(std::string complaint) {
  const std::lock_guard lock(mutex_);
  state_.ending = std::move(complaint);
}
