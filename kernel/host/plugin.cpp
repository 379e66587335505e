#include "kernel/host/plugin.hpp"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/os/process/process_info.hpp"

namespace holm::kernel {
namespace {

// A process's socket closes a moment before its exit status can be read.
constexpr std::chrono::milliseconds kTimeToExit{200};
constexpr std::chrono::seconds kPauseAfterEarlyDeath{1};

}  // namespace

std::string in_seconds(std::chrono::nanoseconds duration) {
  return absl::StrCat(std::chrono::duration<double>(duration).count(), " s");
}

std::string unexpected(const v1::FromPlugin& message) {
  if (message.has_failed()) return "failed: " + message.failed().reason();
  return "sent a message out of turn";
}

Plugin::Plugin(v1::PluginSpec spec, Host& host)
    : spec_(std::move(spec)),
      host_(host),
      build_lock_(host.folder.lock_build(spec_)),
      guest_token_(spec_.guest_token()) {
  if (is_external()) host_.server.expect(guest_token_);
}

Plugin::~Plugin() {
  end_process();
  host_.server.revoke(guest_token_);
}

void Plugin::begin_handshake() {
  state_ = State::kStarting;
  handshake_.begin();
  started_ = std::chrono::steady_clock::now();
  next_start_ = Instant::max();
  deadline_.set(started_, TimeBudget(host_.limits.startup));
}

void Plugin::start() {
  begin_handshake();
  is_guest_ = is_external();
  if (is_guest_) {
    deadline_.clear();
    return;
  }
  ++launches_;
  absl::StatusOr<ProcessSource::Process> process = source_.take();
  if (process.ok()) {
    process_ = std::move(process->group);
    token_ = std::move(process->token);
  } else {
    fail_start(std::string(process.status().message()), false);
  }
}

v1::PluginSpec Plugin::invite() {
  if (guest_token_.empty()) guest_token_ = host_.server.issue_token();
  v1::PluginSpec spec = host_.folder.follow(spec_);
  spec.clear_environment();
  for (const std::string& variable : source_.environment_with(guest_token_))
    spec.add_environment(variable);
  return spec;
}

bool Plugin::has_waiting_guest() const {
  return !guest_token_.empty() && !awaits_guest() && host_.server.was_presented(guest_token_);
}

void Plugin::switch_to_guest() {
  end_process();
  begin_handshake();
  is_guest_ = true;
  poll_handshake(started_);
}

void Plugin::poll_handshake(Instant now) {
  if (stream_ == nullptr) {
    stream_ = host_.server.accept(is_guest_ ? guest_token_ : token_);
    if (is_guest_) host_.server.expect(guest_token_);
  }
  if (const v1::FromPlugin* message = stream_ ? stream_->receive() : nullptr) {
    if (handshake_.step() == Handshake::Step::kAwaitingHello) {
      if (const auto refusal = accept_hello(message->hello())) return fail_start(*refusal, false);
      // Waiting for the other plugins' types is not held against this one.
      deadline_.clear();
    } else if (message->has_debugging()) {
      has_own_debugger_ = message->debugging().attached();
    } else if (handshake_.step() != Handshake::Step::kAwaitingDeclare || !message->has_declare()) {
      return fail_start("it " + unexpected(*message), true);
    } else if (const auto refusal = handshake_.accept(message->declare())) {
      return fail_start(*refusal, false);
    } else {
      return become_ready(now);
    }
  }
  if (is_lost()) return fail_start("it " + cause_of_loss(), true);
  if (handshake_.send_welcome(stream_.get(), pipes_.get()))
    deadline_.set(now, TimeBudget(host_.limits.startup));
  if (is_late(now)) {
    fail_start("it did not shake hands within " + in_seconds(host_.limits.startup),
               !std::exchange(was_late_to_start_, true));
  }
}

std::optional<std::string> Plugin::accept_hello(const v1::Hello& hello) {
  if (auto refusal = handshake_.accept(hello)) return refusal;
  client_ = static_cast<pid_t>(hello.pid());
  if (!is_guest_) {
    if (client_ == 0) client_ = process_->pid();
    if (os::group_of(client_).value_or(process_->pid()) != process_->pid()) {
      return "it has left its process group, so it could not be stopped after a fault";
    }
    process_->set_client(client_);
    if (hello.can_be_spare()) source_.want_spare(os::private_memory_of(client_));
  }
  grants.begin_process(client_);
  if (hello.takes_shortcut()) pipes_ = std::make_unique<PipeStream>(host_.server.pipe_poller());
  progress.keeps_matches = hello.keeps_matches();
  takes_batches_ = progress.takes_batches = hello.takes_batches();
  return std::nullopt;
}

void Plugin::become_ready(Instant now) {
  state_ = State::kReady;
  progress.has_pipes = pipes_ != nullptr;
  if (pipes_) {
    pipes_->take_over(std::move(stream_));
    stream_ = std::move(pipes_);
  }
  deadline_.clear();
  failed_starts_ = 0;
  was_late_to_start_ = false;
  if (is_guest_) {
    host_.console.report(absl::StrCat(name(), " now runs in process ", client_, ", as a guest"),
                         name());
  } else if (launches_ > 1) {
    const auto took = std::chrono::round<std::chrono::milliseconds>(now - started_);
    host_.console.report(absl::StrCat(name(), " restarted in ", took.count(), " ms"), name());
  }
}

void Plugin::fail_start(const std::string& cause, bool worth_retrying) {
  if (host_.is_trying_builds && !absl::StartsWith(cause, "it was killed")) worth_retrying = false;
  if (is_guest_ || (worth_retrying && ++failed_starts_ < kStartBudget)) {
    host_.console.report_fault(
        is_guest_ ? absl::StrCat("a guest cannot stand in for ", name(), ": ", cause)
                  : absl::StrCat(name(), " did not start: ", cause, "; trying again"),
        name());
    end_process();
    return start();
  }
  start_failure_ = absl::StrCat(name(), " cannot start: ", cause);
  std::string message = start_failure_;
  if (process_ != nullptr) {
    process_->end();
    if (!process_->last_lines().empty() && !host_.is_trying_builds) {
      absl::StrAppend(&message, ". Its last output:\n    ",
                      absl::StrJoin(process_->last_lines(), "\n    "));
    }
  }
  quarantine();
  host_.console.report_fault(message, name());
}

Plugin::Event Plugin::poll(Instant now) {
  if (state_ == State::kReady) return poll_running(now);
  if (state_ == State::kDown && now >= next_start_) start();
  if (state_ == State::kStarting) poll_handshake(now);
  return {};
}

Plugin::Event Plugin::poll_running(Instant now) {
  if (const v1::FromPlugin* message = stream_->receive()) {
    if (message->has_debugging()) {
      has_own_debugger_ = message->debugging().attached();
      deadline_.renew(now);
      return {};
    }
    if (message->has_frame() && std::exchange(progress.owes_frame, false)) return message;
    if (!message->has_done() && !message->has_ask()) return fail(unexpected(*message));
    std::optional<std::string> excess = grants.find_excess_mapping();
    if (!excess) return message;
    Fault fault = fail(*std::move(excess));
    fault.mapped_too_much = true;
    return fault;
  }
  if (is_lost()) return fail(cause_of_loss());
  if (!is_late(now)) return {};
  Fault fault = fail("");
  fault.missed_deadline = true;
  return fault;
}

TimeBudget Plugin::time_left(Instant now) {
  is_late(now);
  return deadline_.time_left(now);
}

bool Plugin::is_late(Instant now) {
  return now >= deadline_.next_check() && deadline_.check(now, process_.get(), is_debugged());
}

bool Plugin::is_debugged() const {
  if (is_guest_) return stream_ != nullptr;
  return process_ != nullptr && (has_own_debugger_ || os::has_tracer(process_->client()));
}

Fault Plugin::fail(std::string cause) {
  Fault fault{.cause = std::move(cause), .had_segments = progress.has_segments};
  const bool died_early = !progress.has_worked && !is_guest_;
  end_process();
  next_start_ = died_early ? started_ + kPauseAfterEarlyDeath : started_;
  state_ = State::kDown;
  return fault;
}

bool Plugin::is_lost() const {
  return (process_ && process_->has_exited()) || (stream_ && stream_->has_ended());
}

std::string Plugin::cause_of_loss() {
  if (is_guest_) return "ended as a guest";
  if (!process_->await_exit(kTimeToExit)) return "closed its stream, or sent a malformed message";
  process_->end();
  if (process_->passed_memory_limit() == 0) return process_->describe_exit();
  return absl::StrCat("passed its memory limit of ", process_->passed_memory_limit() >> 20U,
                      " MiB (`memory` under [faults])");
}

void Plugin::quarantine() {
  source_.drop_spare();
  end_process();
  state_ = State::kQuarantined;
}

void Plugin::restart() {
  end_process();
  failed_starts_ = 0;
  was_late_to_start_ = false;
  start();
}

void Plugin::request_exit() {
  source_.drop_spare();
  if (stream_ == nullptr) end_process();
  stream_.reset();
  host_.server.revoke(std::exchange(guest_token_, ""));
}

void Plugin::end_process() {
  process_.reset();
  stream_.reset();
  pipes_.reset();
  host_.server.revoke(token_);
  progress = {};
  client_ = 0;
  has_own_debugger_ = false;
  next_start_ = Instant::max();
  deadline_ = {};
}

v1::PluginStatus Plugin::status() const {
  v1::PluginStatus status;
  status.set_name(name());
  if (state_ == State::kQuarantined) {
    status.set_state(v1::PluginStatus::STATE_QUARANTINED);
  } else if (state_ == State::kDown || state_ == State::kStarting) {
    status.set_state(v1::PluginStatus::STATE_STARTING);
  } else {
    status.set_state(is_debugged() ? v1::PluginStatus::STATE_DEBUGGING
                                   : v1::PluginStatus::STATE_RUNNING);
  }
  status.set_pid(static_cast<std::uint32_t>(process_ != nullptr ? process_->pid() : client_));
  if (hello()) status.set_language(hello()->language());
  status.set_faults(host_.console.log().faults(name()));
  status.set_restarts(std::max<std::uint64_t>(launches_, 1) - 1);
  return status;
}

}  // namespace holm::kernel
