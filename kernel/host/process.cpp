#include "kernel/host/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "kernel/host/process_info.hpp"

namespace holm::kernel {
namespace {

constexpr std::size_t kLongestLine = 64U << 10U;
constexpr std::size_t kLinesKept = 10;
// Enough to empty a pipe, and yet an end to it if a process outside the group keeps writing.
constexpr int kLastReads = 32;

// A plugin starts again with nothing lost, which the kernel and the user's other programs do not.
void prefer_for_out_of_memory_kill(pid_t pid) {
  std::ofstream(absl::StrCat("/proc/", pid, "/oom_score_adj")) << 1000;
}

// Returns the wait status of the first.
int reap_group(pid_t first) {
  int status = 0;
  ::waitpid(first, &status, 0);
  // A process hands its children to this one before it can be reaped itself, so none is missed.
  while (::waitpid(-first, nullptr, 0) > 0 || errno == EINTR) {
  }
  return status;
}

}  // namespace

Process::Process(std::string name, Host& host) : name_(std::move(name)), host_(host) {}

absl::StatusOr<std::unique_ptr<Process>> Process::start(const std::string& name, Launch launch,
                                                        Host& host) {
  std::unique_ptr<Process> process(new Process(name, host));
  launch.output = process->output_.pipe.write.get();
  launch.errors = process->errors_.pipe.write.get();
  const absl::StatusOr<pid_t> pid = spawn(launch);
  if (!pid.ok()) return pid.status();
  process->pid_ = *pid;
  host.warden.guard(*pid);
  host.memory.watch(*pid);
  prefer_for_out_of_memory_kill(*pid);
  process->handle_ = ecs::Descriptor(
      ecs::checked(static_cast<int>(::syscall(SYS_pidfd_open, *pid, 0)), "pidfd_open"));
  for (Stream* stream : {&process->output_, &process->errors_}) {
    stream->pipe.write = {};
    ::fcntl(stream->pipe.read.get(), F_SETFL, O_NONBLOCK);
  }
  process->watcher_ = std::thread(&Process::watch, process.get());
  return process;
}

Process::~Process() { end(); }

void Process::set_speaker(pid_t pid) {
  speaker_ = pid;
  // It may have begun before its parent was marked.
  if (pid != pid_) prefer_for_out_of_memory_kill(pid);
}

bool Process::await_exit(std::chrono::milliseconds patience) const {
  pollfd exit{handle_.get(), POLLIN, 0};
  return ::poll(&exit, 1, static_cast<int>(patience.count())) > 0;
}

void Process::end() {
  if (!watcher_.joinable()) return;
  const pid_t speaker = speaker_ == 0 ? pid_ : speaker_;
  const bool is_traced = has_tracer(speaker);
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);
  // The group's id is not given to another process while its first member is unreaped.
  host_.warden.dismiss(pid_);
  passed_memory_limit_ = host_.memory.forget(pid_);
  if (is_traced) {
    await_stillness(speaker);
    wait_status_ = SIGKILL;
    std::thread(reap_group, pid_).detach();
  } else {
    wait_status_ = reap_group(pid_);
  }
  ended_.write = {};
  watcher_.join();
}

std::string Process::fate() const {
  if (passed_memory_limit_ > 0) {
    return absl::StrCat("passed its memory limit of ", passed_memory_limit_ >> 20U,
                        " MiB (`memory` under [faults])");
  }
  if (WIFEXITED(wait_status_)) {
    return absl::StrCat("exited with status ", WEXITSTATUS(wait_status_));
  }
  const int signal = WTERMSIG(wait_status_);
  const char* name = ::sigabbrev_np(signal);
  return name == nullptr ? absl::StrCat("was killed by signal ", signal)
                         : absl::StrCat("was killed by SIG", name);
}

void Process::watch() {
  std::array<pollfd, 4> sources{{{output_.pipe.read.get(), POLLIN, 0},
                                 {errors_.pipe.read.get(), POLLIN, 0},
                                 {handle_.get(), POLLIN, 0},
                                 {ended_.read.get(), POLLIN, 0}}};
  auto& [output, errors, exit, ended] = sources;
  while (ended.revents == 0) {
    if (::poll(sources.data(), sources.size(), -1) < 0) continue;
    if (output.revents != 0 && !forward_some(output_)) output.fd = -1;
    if (errors.revents != 0 && !forward_some(errors_)) errors.fd = -1;
    if (exit.revents != 0) {
      exit.fd = -1;
      exited_ = true;
      host_.server.wake();
    }
  }
  for (Stream* stream : {&output_, &errors_}) {
    for (int i = 0; i < kLastReads && forward_some(*stream); ++i) {
    }
    forward_lines(*stream, true);
  }
}

bool Process::forward_some(Stream& stream) {
  std::array<char, kLongestLine> buffer;
  const ssize_t size = ::read(stream.pipe.read.get(), buffer.data(), buffer.size());
  if (size <= 0) return false;
  stream.unfinished.append(buffer.data(), static_cast<std::size_t>(size));
  forward_lines(stream, false);
  return true;
}

void Process::forward_lines(Stream& stream, bool also_unfinished) {
  std::string lines;
  std::string_view rest = stream.unfinished;
  while (!rest.empty()) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos && !also_unfinished && rest.size() < kLongestLine) break;
    const std::string_view line = rest.substr(0, end);
    lines.append("[").append(name_).append("] ").append(line).push_back('\n');
    host_.console.logbook().add(
        name_, &stream == &errors_ ? Logbook::Line::KIND_ERRORS : Logbook::Line::KIND_OUTPUT, line);
    if (last_lines_.size() == kLinesKept) last_lines_.pop_front();
    last_lines_.emplace_back(line);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  stream.unfinished.erase(0, stream.unfinished.size() - rest.size());
  if (!lines.empty()) host_.console.forward(stream.target, std::move(lines));
}

}  // namespace holm::kernel
