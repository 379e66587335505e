#include "tools/fetch/registry.hpp"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <set>

#include "tools/os/error.hpp"
#include "tools/os/user_folders.hpp"
#include "tools/resolve/folders.hpp"
#include "tools/resolve/lock.hpp"
#include "tools/resolve/manifest.hpp"

namespace holm::tools {
namespace {

std::vector<fs::path> packages_in(const fs::path& source) {
  std::error_code error;
  const fs::path folder = fs::canonical(source, error);
  if (error) throw os_error("cannot open " + source.string(), error.value());
  if (folder.filename() == kManifestName) return {folder.parent_path()};
  if (has_manifest(folder)) return {folder};
  std::vector<fs::path> folders = match_folders(folder, "*");
  std::erase_if(folders, std::not_fn(has_manifest));
  if (folders.empty()) {
    throw Error(absl::StrCat("no manifest.toml in ", source.string(),
                             "; name a package's folder, or a folder of packages"));
  }
  return folders;
}

// Appends the folders of its dependencies by path.
void check_dependencies(const Manifest& manifest, std::vector<fs::path>& folders,
                        ErrorList& errors) {
  for (const Requirement& dependency : manifest.deps) {
    if (dependency.git && dependency.git->is_relative()) {
      errors.add(dependency.place,
                 "a registered package is a copy, from which this relative path leads nowhere; "
                 "give the repository's whole address");
    }
    if (!dependency.path) continue;
    if (has_manifest(*dependency.path)) {
      folders.push_back(fs::canonical(*dependency.path));
    } else if (!dependency.optional) {
      errors.add(dependency.place,
                 absl::StrCat("no manifest.toml in ", dependency.path->lexically_normal().string(),
                              "; give the path from this manifest's folder"));
    }
  }
}

std::vector<Manifest> read_packages(const std::vector<fs::path>& sources) {
  std::vector<fs::path> folders;
  for (const fs::path& source : sources) {
    std::ranges::move(packages_in(source), std::back_inserter(folders));
  }
  ErrorList errors;
  std::vector<Manifest> manifests;
  std::set<fs::path> seen;
  for (std::size_t i = 0; i < folders.size(); ++i) {  // It grows on the way.
    if (!seen.insert(folders[i]).second) continue;
    Manifest manifest = read_manifest(folders[i], fs::current_path(), errors);
    check_dependencies(manifest, folders, errors);
    for (const Manifest& other : manifests) {
      if (other.name != manifest.name || !other.version || !manifest.version) continue;
      if (other.version->text != manifest.version->text) continue;
      errors.add(manifest.place, absl::StrCat(other.place.text(),
                                              " has the same name and "
                                              "version; change one, or leave one out"));
    }
    manifests.push_back(std::move(manifest));
  }
  errors.raise();
  return manifests;
}

Registration registration_of(const fs::path& registry, const Manifest& manifest) {
  using enum Registration::Effect;
  const std::string version = manifest.version.value_or(Version()).text;
  const fs::path folder = registry / manifest.name / version;
  if (!has_manifest(folder)) return {manifest.name, version, folder, kAdded};
  const bool is_same = content_hash(folder) == content_hash(manifest.folder);
  return {manifest.name, version, folder, is_same ? kUnchanged : kReplaced};
}

}  // namespace

fs::path registry_of_user() {
  const fs::path data = data_home();
  return data.empty() ? data : data / "holm/registry";
}

std::vector<Registration> register_packages(const fs::path& registry,
                                            const std::vector<fs::path>& sources,
                                            bool may_replace) {
  if (registry.empty()) throw Error("there is no place for a registry; set XDG_DATA_HOME or HOME");
  const std::vector<Manifest> manifests = read_packages(sources);
  std::error_code error;
  fs::create_directories(registry, error);
  if (error) throw os_error("cannot make the registry " + registry.string(), error.value());
  const Descriptor lock = Descriptor::open(registry / ".lock", O_RDWR | O_CREAT);
  if (!lock) throw os_error("cannot write in " + registry.string());
  lock.lock(LOCK_EX);

  std::vector<Registration> added;
  added.reserve(manifests.size());
  ErrorList errors;
  for (const Manifest& manifest : manifests) {
    const Registration& entry = added.emplace_back(registration_of(registry, manifest));
    if (entry.effect != Registration::Effect::kReplaced || may_replace) continue;
    errors.add(manifest.place,
               absl::StrCat(quote(entry.package), " ", entry.version,
                            " is in your registry with other content, which games may have "
                            "locked; give it a new version, or overwrite that with --replace"));
  }
  errors.raise();

  const fs::path staged = registry / ".staging";
  for (std::size_t i = 0; i < added.size(); ++i) {
    if (added[i].effect == Registration::Effect::kUnchanged) continue;
    fs::remove_all(staged);
    copy_files(manifests[i].folder, package_files(manifests[i].folder), staged);
    replace_folder(added[i].folder, staged);
  }
  return added;
}

}  // namespace holm::tools
