#include "tools/building/build_store.hpp"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

constexpr const char* kInputs = "inputs";
constexpr std::size_t kShippedBuildsKept = 8;

std::vector<std::string> lines_of(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}

fs::path build_folder(const fs::path& game_folder) {
  fs::path folder = game_folder / "build";
  std::error_code error;
  if (fs::create_directory(folder, error)) write_file(folder / ".gitignore", "*\n");
  if (error) throw os_error("cannot make the folder " + folder.string(), error.value());
  return folder;
}

fs::file_time_type last_use(const fs::path& folder) {
  std::error_code ignored;
  return fs::last_write_time(folder, ignored);
}

}  // namespace

BuildStore::BuildStore(const fs::path& game_folder, const std::function<void()>& on_wait)
    : base_(game_folder),
      root_(build_folder(game_folder)),
      staging_(root_ / "staging" / std::to_string(::getpid())) {
  acquire_lock(root_ / "lock", on_wait);
}

BuildStore::BuildStore(const Installation& holm, const std::string& package,
                       const std::function<void()>& on_wait)
    : base_(holm.shipped_packages.parent_path()),
      root_(holm.shipped_builds),
      packages_(package),
      kept_(kShippedBuildsKept),
      staging_(root_ / "staging" / package / std::to_string(::getpid())) {
  std::error_code error;
  fs::create_directories(root_ / "locks", error);
  if (error) {
    throw Error(
        os_error("cannot build the shipped packages in " + root_.string(), error.value()).what() +
        std::string("; set HOLM_CACHE to a folder that you can write"));
  }
  acquire_lock(root_ / "locks" / package, on_wait);
}

void BuildStore::acquire_lock(const fs::path& lock, const std::function<void()>& on_wait) {
  lock_ = Descriptor::open(lock, O_RDWR | O_CREAT);
  if (!lock_) throw os_error("cannot write in " + root_.string());
  if (!lock_.try_lock(LOCK_EX | LOCK_NB)) {
    on_wait();
    lock_.lock(LOCK_EX);
  }
}

BuildStore::~BuildStore() {
  std::error_code ignored;
  fs::remove_all(staging_.parent_path(), ignored);
}

std::optional<StoredBuild> BuildStore::find(const std::string& package,
                                            const Digest& recipe) const {
  for (const fs::path& folder : match_folders(root_ / "packages" / package, "*")) {
    const std::optional<std::string> inputs = read_file(folder / kInputs);
    if (inputs && folder.filename() == hash(recipe, *inputs)) return pin(folder, *inputs);
  }
  return std::nullopt;
}

fs::path BuildStore::stage(const std::string& package) const {
  fs::path folder = staging_ / package;
  fs::remove_all(folder);
  fs::create_directories(folder);
  return folder;
}

fs::path BuildStore::workspace(const std::string& package) const {
  return root_ / "work" / package;
}

StoredBuild BuildStore::publish(const std::string& package, const fs::path& staged,
                                const Digest& recipe, const std::set<fs::path>& inputs) const {
  std::string list;
  for (const fs::path& input : inputs) list += input.string() + '\n';
  write_file(staged / kInputs, list);
  const fs::path folder = root_ / "packages" / package / hash(recipe, list);
  fs::create_directories(folder.parent_path());
  // An equal build exists if the sources went back to an earlier state during this one.
  if (read_file(folder / kInputs) != list) {
    fs::remove_all(folder);
    fs::rename(staged, folder);
  }
  return pin(folder, list);
}

void BuildStore::prune() const {
  std::vector<fs::path> builds = match_folders(root_ / "packages", packages_ + "/*");
  std::ranges::sort(builds, {}, last_use);
  builds.resize(builds.size() - std::min(kept_, builds.size()));
  for (const fs::path& folder : builds) {
    if (folder.filename().string().size() != Digest::kDigits) continue;
    const Descriptor probe = Descriptor::open(folder, O_RDONLY | O_DIRECTORY);
    if (!probe || !probe.try_lock(LOCK_EX | LOCK_NB)) continue;
    // Without its list of inputs, a half-removed build is never taken for a whole one.
    std::error_code ignored;
    fs::remove(folder / kInputs, ignored);
    fs::remove_all(folder, ignored);
    if (fs::remove(folder.parent_path(), ignored)) {
      fs::remove_all(workspace(folder.parent_path().filename()), ignored);
    }
  }
}

StoredBuild BuildStore::pin(const fs::path& folder, const std::string& inputs) const {
  StoredBuild build{folder, Descriptor::open(folder, O_RDONLY | O_DIRECTORY)};
  if (!build.pin) throw os_error("cannot open " + folder.string());
  build.pin.lock(LOCK_SH);
  ::futimens(build.pin.get(), nullptr);  // For last_use().
  for (const std::string& path : lines_of(inputs)) build.inputs.push_back(base_ / path);
  return build;
}

std::string BuildStore::hash(Digest recipe, const std::string& inputs) const {
  for (const std::string& path : lines_of(inputs)) recipe.add(path).add_file(base_ / path);
  return recipe.hex();
}

}  // namespace holm::tools
