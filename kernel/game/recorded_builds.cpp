#include "kernel/game/recorded_builds.hpp"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "xxhash.h"

namespace holm::kernel {

// A build's folder is named after what is in it, and its place does not matter.
std::string digest_of(const v1::PluginSpec& plugin) {
  const std::string build = plugin.build().empty()
                                ? absl::StrJoin(plugin.command(), " ")
                                : std::filesystem::path(plugin.build()).filename().string();
  const std::string all = build + plugin.options().SerializeAsString();
  return absl::StrCat(absl::Hex(XXH3_64bits(all.data(), all.size())));
}

Builds changes_between(const Builds& before, const Builds& after) {
  Builds changes;
  for (const auto& [package, digest] : before) changes[package] = "";
  for (const auto& [package, digest] : after) {
    changes[package] = digest;
    if (before.contains(package) && before.at(package) == digest) changes.erase(package);
  }
  return changes;
}

std::vector<std::string> compare_builds(const Builds& recorded, const Builds& playing,
                                        std::uint64_t tick) {
  std::vector<std::string> lines;
  for (const auto& [package, digest] : changes_between(playing, recorded)) {
    if (recorded.empty()) break;
    const char* const what = digest.empty() ? "without "
                             : playing.contains(package)
                                 ? "with another build, or other options, of "
                                 : "with ";
    lines.push_back(absl::StrCat("the recording began at tick ", tick, " ", what, package,
                                 ", so it may end differently"));
  }
  return lines;
}

std::vector<std::string> describe_swap(const Builds& changes, const Builds& playing,
                                       std::uint64_t tick) {
  std::vector<std::string> lines;
  for (const auto& [package, digest] : changes) {
    const bool is_same = (playing.contains(package) ? playing.at(package) : "") == digest;
    lines.push_back(absl::StrCat("the recorded game swapped ", package, " at tick ", tick,
                                 ", so its build differs from this game's ",
                                 is_same ? "before" : "from",
                                 " that tick, and it may end differently"));
  }
  return lines;
}

}  // namespace holm::kernel
