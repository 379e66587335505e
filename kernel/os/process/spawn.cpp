#include "kernel/os/process/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <string_view>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace holm::os {
namespace {

std::vector<char*> environment_with(const std::vector<std::string>& settings) {
  std::map<std::string_view, const char*> by_name;
  const auto set = [&](std::string_view entry) {
    by_name[entry.substr(0, entry.find('='))] = entry.data();
  };
  for (char** entry = environ; *entry != nullptr; ++entry) set(*entry);
  for (const std::string& entry : settings) set(entry);
  std::vector<char*> entries;
  entries.reserve(by_name.size() + 1);
  for (const auto& [name, entry] : by_name) entries.push_back(const_cast<char*>(entry));
  entries.push_back(nullptr);
  return entries;
}

}  // namespace

absl::StatusOr<pid_t> spawn(const Launch& launch) {
  if (launch.command.empty()) return absl::InvalidArgumentError("it has no command");
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };

  int target = STDIN_FILENO;
  for (const int source : {launch.input, launch.output, launch.errors}) {
    if (source >= 0) {
      posix_spawn_file_actions_adddup2(&actions, source, target++);
    } else {
      posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
    }
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, target);
  if (!launch.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
  }

  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> arguments;
  arguments.reserve(launch.command.size() + 1);
  for (const std::string& word : launch.command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);

  pid_t pid = 0;
  const auto attempt = [&] {
    return posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(),
                        environment_with(launch.environment).data());
  };
  // A program that has just been written stays busy while any child that its writer was starting
  // at that moment still has the descriptor.
  constexpr int kMostAttempts = 200;
  int error = attempt();
  for (int attempts = 1; error == ETXTBSY && attempts < kMostAttempts; ++attempts) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    error = attempt();
  }
  if (error == 0) return pid;
  return absl::UnavailableError(
      absl::StrCat("cannot run ", launch.command[0], ": ", std::generic_category().message(error)));
}

}  // namespace holm::os
