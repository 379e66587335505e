#include "kernel/host/tracing.hpp"

#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

namespace fs = std::filesystem;

// The first word of a line of a status file; empty if the process is gone.
std::string status_of(const fs::path& folder, const std::string& key) {
  std::ifstream status(folder / "status");
  std::string word;
  while (status >> word && word != key) status.ignore(1 << 16, '\n');
  return status >> word ? word : "";
}

}  // namespace

bool has_tracer(pid_t pid) {
  const std::string tracer = status_of(absl::StrCat("/proc/", pid), "TracerPid:");
  return !tracer.empty() && tracer != "0";
}

void await_stillness(pid_t pid) {
  const auto is_moving = [](const fs::directory_entry& thread) {
    return status_of(thread, "State:").find_first_of("RSD") != std::string::npos;
  };
  std::error_code gone;
  for (fs::directory_iterator thread(absl::StrCat("/proc/", pid, "/task"), gone), end;
       thread != end; thread.increment(gone)) {
    while (is_moving(*thread)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace holm::kernel
