#include "kernel/os/process/process_info.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace holm::os {
namespace {

namespace fs = std::filesystem;

// The first word of a line of a status file; empty if the process is gone.
std::string status_of(const fs::path& folder, const std::string& key) {
  std::ifstream status(folder / "status");
  std::string word;
  while (status >> word && word != key) status.ignore(1 << 16, '\n');
  return status >> word ? word : "";
}

fs::path folder_of(pid_t pid) { return absl::StrCat("/proc/", pid); }

std::vector<pid_t> numbers_in(const fs::path& folder) {
  std::vector<pid_t> numbers;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    if (pid_t number = 0; absl::SimpleAtoi(entry->path().filename().string(), &number))
      numbers.push_back(number);
  }
  return numbers;
}

// The state, and the sum of the first `times` of utime, stime, cutime and cstime.
ThreadState read_stat(const fs::path& folder, int times) {
  constexpr int kWordsBetween = 10;
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line, '\0');
  // The name before it may hold any character.
  std::istringstream words(line.substr(line.rfind(')') + 1));
  std::string state;
  words >> state;
  std::int64_t ticks = 0;
  std::string word;
  for (int i = 0; i < kWordsBetween + times && words >> word; ++i) {
    if (std::int64_t more = 0; i >= kWordsBetween && absl::SimpleAtoi(word, &more)) ticks += more;
  }
  return {state == "R" || state == "D",
          std::chrono::nanoseconds(std::chrono::seconds(ticks)) / ::sysconf(_SC_CLK_TCK)};
}

}  // namespace

std::map<pid_t, std::vector<pid_t>> members_of(const std::set<pid_t>& groups) {
  std::map<pid_t, std::vector<pid_t>> members;
  for (const pid_t pid : numbers_in("/proc")) {
    if (const pid_t group = ::getpgid(pid); groups.contains(group)) members[group].push_back(pid);
  }
  return members;
}

std::optional<pid_t> group_of(pid_t pid) {
  const pid_t group = ::getpgid(pid);
  return group < 0 ? std::nullopt : std::optional(group);
}

std::vector<pid_t> threads_of(pid_t pid) { return numbers_in(folder_of(pid) / "task"); }

ThreadState thread_state(pid_t pid, pid_t thread) {
  return read_stat(folder_of(pid) / "task" / std::to_string(thread), 2);
}

std::chrono::nanoseconds processor_time_of(pid_t pid) {
  return read_stat(folder_of(pid), 4).processor_time;
}

std::chrono::nanoseconds processor_wait_of(pid_t pid) {
  std::int64_t ran = 0;
  std::int64_t waited = 0;
  std::ifstream(folder_of(pid) / "schedstat") >> ran >> waited;
  return std::chrono::nanoseconds(waited);
}

std::uint64_t private_memory_of(pid_t pid) {
  std::ifstream status(folder_of(pid) / "status");
  std::uint64_t bytes = 0;
  for (std::string key; status >> key; status.ignore(1 << 16, '\n')) {
    if (std::uint64_t kibibytes = 0; (key == "RssAnon:" || key == "VmSwap:") && status >> kibibytes)
      bytes += kibibytes << 10U;
  }
  return bytes;
}

bool is_dumping_core(pid_t pid) { return status_of(folder_of(pid), "CoreDumping:") == "1"; }

bool has_tracer(pid_t pid) {
  const std::string tracer = status_of(folder_of(pid), "TracerPid:");
  return !tracer.empty() && tracer != "0";
}

void wait_until_stopped(pid_t pid) {
  const auto is_moving = [](const fs::directory_entry& thread) {
    return status_of(thread, "State:").find_first_of("RSD") != std::string::npos;
  };
  std::error_code gone;
  for (fs::directory_iterator thread(absl::StrCat("/proc/", pid, "/task"), gone), end;
       thread != end; thread.increment(gone)) {
    while (is_moving(*thread)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace holm::os
