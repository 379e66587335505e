#include "kernel/host/plugin.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

// A process's socket closes a moment before its exit status can be read.
constexpr std::chrono::milliseconds kTimeToExit{200};
constexpr std::chrono::seconds kPauseAfterEarlyDeath{1};

std::string unexpected(const v1::FromPlugin& message) {
  if (message.has_failed()) return "failed: " + message.failed().reason();
  return "sent a message out of turn";
}

template <typename Message>
bool agrees_with_first(std::optional<Message>& first, const Message& message) {
  if (!first) first = message;
  return first->SerializeAsString() == message.SerializeAsString();
}

}  // namespace

std::string in_seconds(std::chrono::nanoseconds duration) {
  return absl::StrCat(std::chrono::duration<double>(duration).count(), " s");
}

Plugin::Plugin(v1::PluginSpec spec, Host& host) : spec_(std::move(spec)), host_(host) {}

Plugin::~Plugin() { end_process(); }

void Plugin::start() {
  token_ = host_.server.issue_token();
  Launch launch{.command = {spec_.command().begin(), spec_.command().end()},
                .directory = spec_.directory(),
                .environment = {spec_.environment().begin(), spec_.environment().end()}};
  launch.environment.push_back("HOLM_SOCKET=" + host_.server.socket());
  launch.environment.push_back("HOLM_TOKEN=" + token_);
  launch.environment.push_back("HOLM_PACKAGE=" + name());

  state_ = State::kStarting;
  step_ = Step::kAwaitingHello;
  started_ = steady_clock::now();
  deadline_ = started_ + host_.deadlines.startup;
  ++launches_;
  auto process = Process::start(name(), std::move(launch), host_.console, host_.warden,
                                [&server = host_.server] { server.wake(); });
  if (process.ok()) {
    process_ = *std::move(process);
  } else {
    fail_start(std::string(process.status().message()), false);
  }
}

void Plugin::set_welcome(const v1::ToPlugin& welcome) { welcome_ = &welcome; }

Plugin::Event Plugin::poll(Instant now) {
  if (state_ == State::kReady) return poll_running(now);
  if (state_ == State::kStarting) poll_handshake(now);
  if (state_ == State::kDown && now >= deadline_) start();
  return {};
}

void Plugin::poll_handshake(Instant now) {
  if (stream_ == nullptr) stream_ = host_.server.accept(token_);
  if (const v1::FromPlugin* message = stream_ ? stream_->receive() : nullptr) {
    if (step_ == Step::kAwaitingHello) {
      if (const auto refusal = check_hello(message->hello())) return fail_start(*refusal, false);
      // Waiting for the other plugins' types is not held against this one.
      step_ = Step::kAwaitingWelcome;
      deadline_ = Instant::max();
    } else if (step_ != Step::kAwaitingDeclare || !message->has_declare()) {
      return fail_start("it " + unexpected(*message), true);
    } else if (agrees_with_first(declared_, message->declare())) {
      return become_ready(now);
    } else {
      return fail_start("it declares other systems than it did at first", false);
    }
  }
  if (is_lost()) return fail_start("it " + cause_of_loss(), true);
  if (step_ == Step::kAwaitingWelcome && welcome_ != nullptr) {
    stream_->send(*welcome_);
    step_ = Step::kAwaitingDeclare;
    deadline_ = now + host_.deadlines.startup;
  }
  if (now >= deadline_) {
    fail_start("it did not shake hands within " + in_seconds(host_.deadlines.startup), false);
  }
}

std::optional<std::string> Plugin::check_hello(const v1::Hello& hello) {
  if (std::ranges::count(hello.versions(), kProtocolVersion) == 0) {
    return absl::StrCat(
        "it speaks protocol version ",
        hello.versions().empty() ? "none" : absl::StrJoin(hello.versions(), " and "),
        ", and this kernel speaks version ", kProtocolVersion);
  }
  const auto pid = hello.pid() == 0 ? process_->pid() : static_cast<pid_t>(hello.pid());
  if (const pid_t group = ::getpgid(pid); group >= 0 && group != process_->pid()) {
    return "it has left its process group, so it could not be stopped after a fault";
  }
  grants.begin_process(pid);

  v1::Hello lasting = hello;
  lasting.clear_token();
  lasting.clear_pid();
  if (agrees_with_first(hello_, lasting)) return std::nullopt;
  return "it declares other types than it did at first";
}

void Plugin::become_ready(Instant now) {
  state_ = State::kReady;
  deadline_ = Instant::max();
  failed_starts_ = 0;
  if (launches_ == 1) return;
  const auto took = std::chrono::round<std::chrono::milliseconds>(now - started_);
  host_.console.report(absl::StrCat(name(), " restarted in ", took.count(), " ms"));
}

void Plugin::fail_start(const std::string& cause, bool worth_retrying) {
  if (worth_retrying && ++failed_starts_ < kStartBudget) {
    end_process();
    host_.console.report(absl::StrCat(name(), " did not start: ", cause, "; trying again"));
    return start();
  }
  std::string message = absl::StrCat(name(), " cannot start: ", cause);
  if (process_ != nullptr) {
    process_->end();
    if (!process_->last_lines().empty()) {
      absl::StrAppend(&message, ". Its last output:\n    ",
                      absl::StrJoin(process_->last_lines(), "\n    "));
    }
  }
  quarantine();
  host_.console.report(message);
}

Plugin::Event Plugin::poll_running(Instant now) {
  if (const v1::FromPlugin* message = stream_->receive()) {
    if (message->has_frame() && std::exchange(progress.owes_frame, false)) return message;
    if (!message->has_done() && !message->has_ask()) return fail(unexpected(*message));
    std::optional<std::string> overreach = grants.find_overreach();
    if (!overreach) return message;
    Fault fault = fail(*std::move(overreach));
    fault.overreached = true;
    return fault;
  }
  if (is_lost()) return fail(cause_of_loss());
  if (now < deadline_) return {};
  Fault fault = fail("");
  fault.missed_deadline = true;
  return fault;
}

Fault Plugin::fail(std::string cause) {
  Fault fault{.cause = std::move(cause), .had_segments = progress.has_segments};
  deadline_ = progress.has_worked ? started_ : started_ + kPauseAfterEarlyDeath;
  end_process();
  state_ = State::kDown;
  return fault;
}

bool Plugin::is_lost() const { return process_->has_exited() || (stream_ && stream_->has_ended()); }

std::string Plugin::cause_of_loss() {
  if (!process_->await_exit(kTimeToExit)) return "closed its stream, or sent a malformed message";
  process_->end();
  return process_->fate();
}

void Plugin::quarantine() {
  end_process();
  state_ = State::kQuarantined;
  deadline_ = Instant::max();
}

void Plugin::pardon() {
  end_process();
  failed_starts_ = 0;
  start();
}

void Plugin::dismiss() {
  if (stream_ == nullptr) end_process();
  stream_.reset();
}

void Plugin::end_process() {
  process_.reset();
  stream_.reset();
  host_.server.revoke(token_);
  progress = {};
}

v1::PluginStatus Plugin::status() const {
  v1::PluginStatus status;
  status.set_name(name());
  if (state_ == State::kQuarantined) {
    status.set_state(v1::PluginStatus::STATE_QUARANTINED);
  } else if (state_ == State::kDown || state_ == State::kStarting) {
    status.set_state(v1::PluginStatus::STATE_STARTING);
  } else {
    status.set_state(v1::PluginStatus::STATE_RUNNING);
  }
  if (process_ != nullptr) status.set_pid(static_cast<std::uint32_t>(process_->pid()));
  if (hello_) status.set_language(hello_->language());
  status.set_restarts(launches_ - 1);
  return status;
}

}  // namespace holm::kernel
