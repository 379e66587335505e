// From no process to one that has declared its systems.
#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/host/plugin.hpp"

namespace holm::kernel {
namespace {

template <typename Message>
bool agrees_with_first(std::optional<Message>& first, const Message& message) {
  if (!first) first = message;
  return first->SerializeAsString() == message.SerializeAsString();
}

}  // namespace

std::vector<std::string> Plugin::environment_with(const std::string& token) const {
  std::vector<std::string> environment;
  for (const std::string& variable : spec_.environment())
    environment.push_back(host_.folder.follow(variable));
  environment.push_back("HOLM_SOCKET=" + host_.server.socket());
  environment.push_back("HOLM_TOKEN=" + token);
  environment.push_back("HOLM_PACKAGE=" + name());
  return environment;
}

void Plugin::begin_handshake() {
  state_ = State::kStarting;
  step_ = Step::kAwaitingHello;
  started_ = std::chrono::steady_clock::now();
  next_start_ = Instant::max();
  set_deadline(started_, Allowance(host_.limits.startup));
}

void Plugin::start() {
  begin_handshake();
  is_guest_ = is_external();
  if (is_guest_) {
    clear_deadline();
    return;
  }
  token_ = host_.server.issue_token();
  ++launches_;
  const v1::PluginSpec spec = host_.folder.follow(spec_);
  auto process = Process::start(name(),
                                {.command = {spec.command().begin(), spec.command().end()},
                                 .directory = spec.directory(),
                                 .environment = environment_with(token_)},
                                host_);
  if (process.ok()) {
    process_ = *std::move(process);
  } else {
    fail_start(std::string(process.status().message()), false);
  }
}

v1::PluginSpec Plugin::invite() {
  if (guest_token_.empty()) guest_token_ = host_.server.issue_token();
  v1::PluginSpec spec = host_.folder.follow(spec_);
  spec.clear_environment();
  for (const std::string& variable : environment_with(guest_token_)) spec.add_environment(variable);
  return spec;
}

bool Plugin::has_visitor() const {
  return !guest_token_.empty() && !awaits_guest() && host_.server.was_presented(guest_token_);
}

void Plugin::admit_visitor() {
  end_process();
  begin_handshake();
  is_guest_ = true;
  poll_handshake(started_);
}

void Plugin::set_welcome(v1::Welcome welcome) { *welcome_.mutable_welcome() = std::move(welcome); }

void Plugin::poll_handshake(Instant now) {
  if (stream_ == nullptr) {
    stream_ = host_.server.accept(is_guest_ ? guest_token_ : token_);
    if (is_guest_) host_.server.expect(guest_token_);
  }
  if (const v1::FromPlugin* message = stream_ ? stream_->receive() : nullptr) {
    if (step_ == Step::kAwaitingHello) {
      if (const auto refusal = check_hello(message->hello())) return fail_start(*refusal, false);
      // Waiting for the other plugins' types is not held against this one.
      step_ = Step::kAwaitingWelcome;
      clear_deadline();
    } else if (message->has_debugging()) {
      has_own_debugger_ = message->debugging().attached();
    } else if (step_ != Step::kAwaitingDeclare || !message->has_declare()) {
      return fail_start("it " + unexpected(*message), true);
    } else if (agrees_with_first(declared_, message->declare())) {
      return become_ready(now);
    } else {
      return fail_start("it declares other systems than it did at first", false);
    }
  }
  if (is_lost()) return fail_start("it " + cause_of_loss(), true);
  if (step_ == Step::kAwaitingWelcome && welcome_.has_welcome()) {
    if (shortcut_) shortcut_->describe(*welcome_.mutable_welcome()->mutable_shortcut());
    stream_->send(welcome_);
    welcome_.mutable_welcome()->clear_shortcut();
    step_ = Step::kAwaitingDeclare;
    set_deadline(now, Allowance(host_.limits.startup));
  }
  if (is_late(now)) {
    fail_start("it did not shake hands within " + in_seconds(host_.limits.startup),
               !std::exchange(was_late_to_start_, true));
  }
}

std::optional<std::string> Plugin::check_hello(const v1::Hello& hello) {
  if (std::ranges::count(hello.versions(), kProtocolVersion) == 0) {
    return absl::StrCat(
        "it speaks protocol version ",
        hello.versions().empty() ? "none" : absl::StrJoin(hello.versions(), " and "),
        ", and this kernel speaks version ", kProtocolVersion);
  }
  speaker_ = static_cast<pid_t>(hello.pid());
  if (!is_guest_) {
    if (speaker_ == 0) speaker_ = process_->pid();
    if (const pid_t group = ::getpgid(speaker_); group >= 0 && group != process_->pid()) {
      return "it has left its process group, so it could not be stopped after a fault";
    }
    process_->set_speaker(speaker_);
  }
  grants.begin_process(speaker_);
  if (hello.takes_shortcut()) shortcut_ = std::make_unique<Shortcut>(host_.server.switchboard());
  progress.keeps_matches = hello.keeps_matches();

  v1::Hello lasting = hello;
  lasting.clear_token();
  lasting.clear_pid();
  lasting.clear_takes_shortcut();
  lasting.clear_keeps_matches();
  if (agrees_with_first(hello_, lasting)) return std::nullopt;
  return "it declares other types than it did at first";
}

void Plugin::become_ready(Instant now) {
  state_ = State::kReady;
  progress.has_shortcut = shortcut_ != nullptr;
  if (shortcut_) {
    shortcut_->take_over(std::move(stream_));
    stream_ = std::move(shortcut_);
  }
  clear_deadline();
  failed_starts_ = 0;
  was_late_to_start_ = false;
  if (is_guest_) {
    host_.console.report(absl::StrCat(name(), " now runs in process ", speaker_, ", as a guest"),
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

}  // namespace holm::kernel
