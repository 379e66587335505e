#include "tools/os/process.hpp"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

std::vector<std::string> environment_with(const std::vector<std::string>& added) {
  std::vector<std::string> all = added;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    const auto replaces = [&](const std::string& other) { return other.starts_with(name); };
    if (std::ranges::none_of(added, replaces)) all.emplace_back(text);
  }
  return all;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::string Exit::describe() const {
  if (signal == 0) return "exit status " + std::to_string(status);
  const char* name = ::sigabbrev_np(signal);
  return name != nullptr ? std::string("signal SIG") + name : "signal " + std::to_string(signal);
}

Process::Process(const Launch& launch) {
  std::vector<std::string> command = launch.command;
  std::vector<std::string> environment = environment_with(launch.environment);
  const std::vector<char*> argv = pointers_to(command);
  const std::vector<char*> envp = pointers_to(environment);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  if (launch.input >= 0) {
    ::posix_spawn_file_actions_adddup2(&actions, launch.input, STDIN_FILENO);
  } else {
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (launch.output >= 0) {
    ::posix_spawn_file_actions_adddup2(&actions, launch.output, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, launch.output, STDERR_FILENO);
    // Another thread may be copying a program, which cannot run while a compiler has it open.
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  }
  if (!launch.directory.empty()) {
    ::posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
  }

  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t blocked;
  ::sigemptyset(&blocked);
  // Outside the terminal's group, printing would stop the child under `stty tostop`.
  if (launch.own_group) ::sigaddset(&blocked, SIGTTOU);
  ::posix_spawnattr_setsigmask(&attributes, &blocked);
  ::posix_spawnattr_setflags(
      &attributes, POSIX_SPAWN_SETSIGMASK | (launch.own_group ? POSIX_SPAWN_SETPGROUP : 0));

  const int error = ::posix_spawnp(&pid_, argv[0], &actions, &attributes, argv.data(), envp.data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw os_error("cannot start " + command[0], error);
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) const {
  if (!exit_) ::kill(pid_, number);
}

void Process::signal_group(int number) const {
  if (!exit_) ::kill(-pid_, number);
}

bool Process::has_ended() {
  reap(WNOHANG);
  return exit_.has_value();
}

Exit Process::wait() {
  while (!exit_) reap(0);
  return *exit_;
}

void Process::reap(int options) {
  if (exit_) return;
  int status = 0;
  const pid_t reaped = ::waitpid(pid_, &status, options);
  if (reaped == pid_) {
    exit_ =
        WIFEXITED(status) ? Exit{.status = WEXITSTATUS(status)} : Exit{.signal = WTERMSIG(status)};
  } else if (reaped < 0 && errno != EINTR) {
    exit_ = Exit{.status = -1};
  }
}

CapturedOutput::CapturedOutput() : file_(::memfd_create("holm-transcript", MFD_CLOEXEC)) {
  if (!file_ || ::fcntl(file_.get(), F_SETFL, O_APPEND) != 0) {
    throw os_error("cannot make a file in memory");
  }
}

std::string CapturedOutput::text() const {
  ::lseek(file_.get(), 0, SEEK_SET);
  std::string text = file_.read().value_or("");
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

void replace_process(const Launch& launch) {
  std::vector<std::string> command = launch.command;
  std::vector<std::string> environment = environment_with(launch.environment);
  if (launch.directory.empty() || ::chdir(launch.directory.c_str()) == 0) {
    ::execvpe(command[0].c_str(), pointers_to(command).data(), pointers_to(environment).data());
  }
  throw os_error("cannot start " + command[0]);
}

fs::path find_program(const std::string& program) {
  if (program.find('/') != std::string::npos) {
    return ::access(program.c_str(), X_OK) == 0 ? fs::absolute(program) : fs::path();
  }
  const char* search = std::getenv("PATH");
  const std::vector<std::string> folders =
      absl::StrSplit(search != nullptr ? search : "/bin:/usr/bin", ':');
  for (const std::string& folder : folders) {
    const fs::path candidate = fs::path(folder) / program;
    if (::access(candidate.c_str(), X_OK) == 0 && fs::is_regular_file(candidate)) {
      return fs::absolute(candidate);
    }
  }
  return {};
}

}  // namespace holm::tools
