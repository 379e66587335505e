#include "kernel/files/capsule_file.hpp"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <fstream>
#include <set>
#include <vector>

#include "kernel/files/packed_file.hpp"

namespace holm::kernel {
namespace {

namespace fs = std::filesystem;

constexpr Signature kCapsuleSignature{"HOLMCAPS", 1, "crash capsule"};

void add_build(v1::Capsule& capsule) {
  const fs::path build = capsule.plugin().build();
  if (build.empty()) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(build)) {
    if (!entry.is_symlink() && !entry.is_regular_file()) continue;
    v1::Capsule::File& file = *capsule.add_files();
    file.set_path(entry.path().lexically_relative(build));
    if (entry.is_symlink()) {
      file.set_target(fs::read_symlink(entry));
      continue;
    }
    std::string& content = *file.mutable_content();
    content.resize(entry.file_size());
    std::ifstream(entry.path(), std::ios::binary)
        .read(content.data(), static_cast<std::streamsize>(content.size()));
    file.set_executable((entry.status().permissions() & fs::perms::owner_exec) != fs::perms::none);
  }
}

void prune(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> capsules;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".capsule")
      capsules.emplace_back(entry.last_write_time(), entry.path());
  }
  std::ranges::sort(capsules, std::greater());
  for (std::size_t i = kCapsulesKept; i < capsules.size(); ++i) fs::remove(capsules[i].second);
}

// A path that led through another of the files could follow a link out of the folder.
bool files_stay_inside(const v1::Capsule& capsule) {
  std::set<fs::path> paths;
  for (const v1::Capsule::File& file : capsule.files()) {
    if (!paths.insert(file.path()).second) return false;
  }
  return std::ranges::all_of(paths, [&](const fs::path& path) {
    fs::path reached;
    for (const fs::path& step : path) {
      if (step.empty() || step == "." || step == ".." || paths.contains(reached)) return false;
      reached /= step;
    }
    return !path.empty() && path.is_relative();
  });
}

}  // namespace

absl::StatusOr<std::string> write_capsule(const std::string& folder, const std::string& name,
                                          v1::Capsule capsule) try {
  add_build(capsule);
  if (capsule.ByteSizeLong() > INT_MAX)
    return absl::ResourceExhaustedError("a crash capsule holds at most 2 GiB");
  const std::string message = capsule.SerializeAsString();
  const std::string_view content = message;
  std::string path = fs::path(folder) / (name + ".capsule");
  if (absl::Status status = write_packed(path, kCapsuleSignature, {&content, 1}); !status.ok())
    return status;
  prune(folder);
  return path;
} catch (const fs::filesystem_error& error) {
  return absl::UnavailableError(error.path1().string() + ": " + error.code().message());
}

absl::StatusOr<v1::Capsule> read_capsule(const std::string& path) {
  v1::Capsule capsule;
  PackedReader file(path, kCapsuleSignature);
  file.read(file.left(), capsule);
  if (absl::Status status = file.finish(); !status.ok()) return status;
  if (capsule.calls().empty() || !files_stay_inside(capsule))
    return absl::DataLossError("cannot load " + path + ": it is damaged");
  return capsule;
}

}  // namespace holm::kernel
