#include "kernel/host/plugin.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "absl/strings/str_cat.h"
#include "kernel/host/process_info.hpp"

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

ecs::Descriptor pin_build(const v1::PluginSpec& spec, Host& host) {
  ecs::Descriptor folder(::open(host.folder.follow(spec.build()).c_str(), O_RDONLY | O_CLOEXEC));
  ::flock(folder.get(), LOCK_SH | LOCK_NB);
  return folder;
}

Plugin::Plugin(v1::PluginSpec spec, Host& host)
    : spec_(std::move(spec)),
      host_(host),
      build_lock_(pin_build(spec_, host)),
      guest_token_(spec_.guest_token()) {
  if (is_external()) host_.server.expect(guest_token_);
}

Plugin::~Plugin() {
  end_process();
  host_.server.revoke(guest_token_);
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
      if (next_look_ != Instant::max()) set_deadline(now, Allowance(allowance_.whole));
      return {};
    }
    if (message->has_frame() && std::exchange(progress.owes_frame, false)) return message;
    if (!message->has_done() && !message->has_ask()) return fail(unexpected(*message));
    std::optional<std::string> overreach = grants.find_overreach();
    if (!overreach) return message;
    Fault fault = fail(*std::move(overreach));
    fault.overreached = true;
    return fault;
  }
  if (is_lost()) return fail(cause_of_loss());
  if (!is_late(now)) return {};
  Fault fault = fail("");
  fault.missed_deadline = true;
  return fault;
}

void Plugin::set_deadline(Instant now, Allowance allowance) {
  allowance_ = allowance;
  last_look_ = now - allowance.unseen;
  next_look_ =
      last_look_ + std::clamp<std::chrono::nanoseconds>(allowance.left, {}, kTimeBetweenLooks);
}

void Plugin::clear_deadline() {
  next_look_ = Instant::max();
  is_held_ = false;
}

Plugin::Allowance Plugin::time_left(Instant now) {
  if (!is_late(now)) allowance_.unseen = now - last_look_;
  return allowance_;
}

bool Plugin::is_late(Instant now) {
  // Looks do not come closer than the clock by which Linux counts processor time can tell.
  constexpr std::chrono::milliseconds kLeastBetweenLooks{10};
  if (now < next_look_) return false;
  // A debugger that has just left may have used up all the time since the last look.
  const bool was_held = std::exchange(is_held_, is_debugged());
  if (is_held_ || was_held || process_ == nullptr) {
    set_deadline(now, Allowance(allowance_.whole));
    return false;
  }
  // If the look is late, the kernel was suspended or kept waiting, and the plugin may have been
  // too.
  const auto elapsed = std::min(now, next_look_ + kLeastBetweenLooks) - last_look_;
  allowance_.left -=
      active_time_.share_of(elapsed, process_->pid(), speaker_ == 0 ? process_->pid() : speaker_);
  allowance_.unseen = {};
  set_deadline(now, allowance_);
  next_look_ = std::max(next_look_, now + kLeastBetweenLooks);
  return allowance_.left.count() <= 0;
}

bool Plugin::is_debugged() const {
  if (is_guest_) return stream_ != nullptr;
  return process_ != nullptr &&
         (has_own_debugger_ || has_tracer(speaker_ == 0 ? process_->pid() : speaker_));
}

Fault Plugin::fail(std::string cause) {
  Fault fault{.cause = std::move(cause), .had_segments = progress.has_segments};
  const bool died_young = !progress.has_worked && !is_guest_;
  end_process();
  next_start_ = died_young ? started_ + kPauseAfterEarlyDeath : started_;
  state_ = State::kDown;
  return fault;
}

bool Plugin::has_lost_build() const {
  struct stat folder{};
  return ::fstat(build_lock_.get(), &folder) == 0 && folder.st_nlink == 0;
}

bool Plugin::is_lost() const {
  return (process_ && process_->has_exited()) || (stream_ && stream_->has_ended());
}

std::string Plugin::cause_of_loss() {
  if (is_guest_) return "ended as a guest";
  if (!process_->await_exit(kTimeToExit)) return "closed its stream, or sent a malformed message";
  process_->end();
  return process_->fate();
}

void Plugin::quarantine() {
  end_process();
  state_ = State::kQuarantined;
}

void Plugin::pardon() {
  end_process();
  failed_starts_ = 0;
  was_late_to_start_ = false;
  start();
}

void Plugin::dismiss() {
  if (stream_ == nullptr) end_process();
  stream_.reset();
  host_.server.revoke(std::exchange(guest_token_, ""));
}

void Plugin::end_process() {
  process_.reset();
  stream_.reset();
  shortcut_.reset();
  host_.server.revoke(token_);
  progress = {};
  speaker_ = 0;
  has_own_debugger_ = false;
  active_time_ = {};
  next_start_ = Instant::max();
  clear_deadline();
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
  status.set_pid(static_cast<std::uint32_t>(process_ != nullptr ? process_->pid() : speaker_));
  if (hello_) status.set_language(hello_->language());
  status.set_faults(host_.console.logbook().faults(name()));
  status.set_restarts(std::max<std::uint64_t>(launches_, 1) - 1);
  return status;
}

}  // namespace holm::kernel
