#include "tools/debug/opened_capsule.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "holm/v1/capsule.pb.h"
#include "kernel/files/capsule_file.hpp"
#include "tools/os/error.hpp"
#include "tools/prepare/relocation.hpp"

namespace holm::tools {
namespace {

void unpack(const v1::Capsule::File& file, const fs::path& place) {
  fs::create_directories(place.parent_path());
  if (!file.target().empty()) return fs::create_symlink(file.target(), place);
  write_file(place, file.content());
  if (file.executable()) fs::permissions(place, fs::perms::owner_exec, fs::perm_options::add);
}

}  // namespace

OpenedCapsule::OpenedCapsule(const fs::path& file, const Installation& holm)
    : path(fs::absolute(file)) {
  const absl::StatusOr<v1::Capsule> capsule = kernel::read_capsule(file);
  if (!capsule.ok()) throw Error(std::string(capsule.status().message()));
  const v1::Run& run = capsule->calls().rbegin()->run();
  const auto& systems = capsule->declare().systems();
  if (capsule->plugin().command().empty() || std::cmp_greater_equal(run.system(), systems.size())) {
    throw Error("cannot load " + file.string() + ": it is damaged");
  }

  const fs::path build = folder.path() / "build";
  for (const v1::Capsule::File& each : capsule->files()) {
    unpack(each, build / each.path());
  }
  plugin = capsule->plugin();
  plugin.clear_guest_token();
  if (!plugin.build().empty()) move_paths(plugin, {{plugin.build(), build}});
  if (!fs::is_directory(plugin.directory())) plugin.set_directory(folder.path());
  // The build looks for the SDK where it was when the capsule was made.
  const char* libraries = std::getenv("LD_LIBRARY_PATH");
  plugin.add_environment(absl::StrCat("LD_LIBRARY_PATH=", holm.sdk_library.parent_path().string(),
                                      libraries != nullptr ? std::string(":") + libraries : ""));
  language = capsule->hello().language();
  summary = absl::StrCat(plugin.name(), ".", systems[static_cast<int>(run.system())].name(),
                         " at tick ", run.tick(), " ", capsule->cause());
}

fs::path newest_capsule(const fs::path& game) {
  const fs::path folder = game / "build/capsules";
  std::vector<fs::directory_entry> capsules;
  std::error_code ignored;
  std::ranges::copy_if(fs::directory_iterator(folder, ignored), std::back_inserter(capsules),
                       [](const auto& entry) { return entry.path().extension() == ".capsule"; });
  if (capsules.empty()) {
    throw Error("there is no capsule in " + folder.string() + "; a skipped run leaves one");
  }
  return std::ranges::max(capsules, {}, [](const auto& entry) { return entry.last_write_time(); });
}

}  // namespace holm::tools
