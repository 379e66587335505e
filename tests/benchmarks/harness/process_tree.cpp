#include "tests/benchmarks/harness/process_tree.hpp"

#include <filesystem>
#include <fstream>

namespace holm::benchmarks {
namespace {

/// None if it has ended.
std::vector<std::filesystem::path> threads_of(const std::string& process) {
  std::vector<std::filesystem::path> threads;
  std::error_code error;
  for (std::filesystem::directory_iterator next("/proc/" + process + "/task", error), end;
       next != end; next.increment(error)) {
    threads.push_back(next->path());
  }
  return threads;
}

}  // namespace

Processes descendants(const std::string& process) {
  Processes all;
  for (const std::filesystem::path& thread : threads_of(process)) {
    std::ifstream children(thread / "children");
    for (std::string child; children >> child;) {
      all.push_back(child);
      for (std::string& below : descendants(child)) all.push_back(std::move(below));
    }
  }
  return all;
}

bool has_variable(const std::string& process, std::string_view name) {
  std::ifstream environment("/proc/" + process + "/environ");
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (entry.substr(0, entry.find('=')) == name) return true;
  }
  return false;
}

double processor_seconds(const Processes& processes) {
  double seconds = 0;
  for (const std::string& process : processes) {
    for (const std::filesystem::path& thread : threads_of(process)) {
      if (double nanoseconds = 0; std::ifstream(thread / "schedstat") >> nanoseconds)
        seconds += nanoseconds / 1e9;
    }
  }
  return seconds;
}

double memory_of(const Processes& processes, std::string_view field) {
  double bytes = 0;
  for (const std::string& process : processes) {
    std::ifstream sizes("/proc/" + process + "/smaps_rollup");
    for (std::string word; sizes >> word;) {
      if (double kibibytes = 0; word == field && sizes >> kibibytes) bytes += kibibytes * 1024;
    }
  }
  return bytes;
}

}  // namespace holm::benchmarks
