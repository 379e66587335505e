#include "kernel/os/process/process_group.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "kernel/os/process/process_info.hpp"

namespace holm::os {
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

ProcessGroup::ProcessGroup(Reaper& reaper, MemoryWatch& memory, Observer observer)
    : reaper_(reaper), memory_(memory), observer_(std::move(observer)) {}

absl::StatusOr<std::unique_ptr<ProcessGroup>> ProcessGroup::start(Launch launch, Reaper& reaper,
                                                                  MemoryWatch& memory,
                                                                  Observer observer) {
  std::unique_ptr<ProcessGroup> process(new ProcessGroup(reaper, memory, std::move(observer)));
  launch.output = process->output_.pipe.write.get();
  launch.errors = process->errors_.pipe.write.get();
  const absl::StatusOr<pid_t> pid = spawn(launch);
  if (!pid.ok()) return pid.status();
  process->pid_ = *pid;
  reaper.add(*pid);
  memory.watch(*pid);
  prefer_for_out_of_memory_kill(*pid);
  process->handle_ =
      Descriptor(checked(static_cast<int>(::syscall(SYS_pidfd_open, *pid, 0)), "pidfd_open"));
  for (Stream* stream : {&process->output_, &process->errors_}) {
    stream->pipe.write = {};
    ::fcntl(stream->pipe.read.get(), F_SETFL, O_NONBLOCK);
  }
  process->watcher_ = std::thread(&ProcessGroup::watch, process.get());
  return process;
}

ProcessGroup::~ProcessGroup() { end(); }

void ProcessGroup::set_client(pid_t pid) {
  client_ = pid;
  // It may have begun before its parent was marked.
  if (pid != pid_) prefer_for_out_of_memory_kill(pid);
}

bool ProcessGroup::await_exit(std::chrono::milliseconds patience) const {
  pollfd exit{handle_.get(), POLLIN, 0};
  return ::poll(&exit, 1, static_cast<int>(patience.count())) > 0;
}

void ProcessGroup::end() {
  if (!watcher_.joinable()) return;
  const bool is_traced = has_tracer(client());
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);
  // The group's id is not given to another process while its first member is unreaped.
  reaper_.remove(pid_);
  passed_memory_limit_ = memory_.forget(pid_);
  if (is_traced) {
    wait_until_stopped(client());
    wait_status_ = SIGKILL;
    std::thread(reap_group, pid_).detach();
  } else {
    wait_status_ = reap_group(pid_);
  }
  ended_.write = {};
  watcher_.join();
}

std::string ProcessGroup::describe_exit() const {
  if (WIFEXITED(wait_status_)) {
    return absl::StrCat("exited with status ", WEXITSTATUS(wait_status_));
  }
  const int signal = WTERMSIG(wait_status_);
  const char* name = ::sigabbrev_np(signal);
  return name == nullptr ? absl::StrCat("was killed by signal ", signal)
                         : absl::StrCat("was killed by SIG", name);
}

void ProcessGroup::watch() {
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
      observer_.on_exit();
    }
  }
  for (Stream* stream : {&output_, &errors_}) {
    for (int i = 0; i < kLastReads && forward_some(*stream); ++i) {
    }
    forward_lines(*stream, true);
  }
}

bool ProcessGroup::forward_some(Stream& stream) {
  std::array<char, kLongestLine> buffer;
  const ssize_t size = ::read(stream.pipe.read.get(), buffer.data(), buffer.size());
  if (size <= 0) return false;
  stream.unfinished.append(buffer.data(), static_cast<std::size_t>(size));
  forward_lines(stream, false);
  return true;
}

void ProcessGroup::forward_lines(Stream& stream, bool also_unfinished) {
  std::vector<std::string_view> lines;
  std::string_view rest = stream.unfinished;
  while (!rest.empty()) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos && !also_unfinished && rest.size() < kLongestLine) break;
    const std::string_view line = rest.substr(0, end);
    lines.push_back(line);
    if (last_lines_.size() == kLinesKept) last_lines_.pop_front();
    last_lines_.emplace_back(line);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  if (!lines.empty()) observer_.on_output(stream.target, lines);
  stream.unfinished.erase(0, stream.unfinished.size() - rest.size());
}

}  // namespace holm::os
