#include "tests/harness/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <system_error>

namespace holm::harness {

Process::Process(const Launch& launch) {
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  if (launch.input >= 0) ::posix_spawn_file_actions_adddup2(&files, launch.input, STDIN_FILENO);
  const auto append = [&files](int descriptor, const std::string& path) {
    if (path.empty()) return;
    ::posix_spawn_file_actions_addopen(&files, descriptor, path.c_str(),
                                       O_WRONLY | O_CREAT | O_APPEND, 0600);
  };
  append(STDOUT_FILENO, launch.output);
  append(STDERR_FILENO, launch.errors);

  // A shell starts a background job with SIGINT ignored, and children inherit that.
  sigset_t all;
  ::sigfillset(&all);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &all);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> arguments;
  arguments.reserve(launch.command.size() + 1);
  for (const std::string& word : launch.command)
    arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  const int error =
      ::posix_spawnp(&pid_, arguments[0], &files, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + launch.command[0]);
  }

  // Its descendants crash on purpose, hundreds of times.
  const rlimit no_cores{0, 0};
  ::prlimit(pid_, RLIMIT_CORE, &no_cores, nullptr);
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) {
  if (!has_ended()) ::kill(pid_, number);
}

bool Process::has_ended() {
  reap(WNOHANG);
  return status_.has_value();
}

int Process::wait() {
  while (!status_) reap(0);
  return *status_;
}

void Process::reap(int options) {
  if (status_) return;
  int status = 0;
  const pid_t reaped = ::waitpid(pid_, &status, options);
  if (reaped == pid_) status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (reaped < 0 && errno != EINTR) status_ = -1;
}

bool is_running(pid_t pid) {
  std::ifstream status("/proc/" + std::to_string(pid) + "/status");
  bool ended = false;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("State:"))
      ended = line.starts_with("State:\tZ") || line.starts_with("State:\tX");
    if (line.starts_with("Threads:")) return !ended || std::stoi(line.substr(line.find('\t'))) > 1;
  }
  return false;
}

}  // namespace holm::harness
