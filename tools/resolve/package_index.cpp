#include "tools/resolve/package_index.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

using Kind = Origin::Kind;

// Where a repository may keep its packages.
constexpr std::array kDepths{".", "*", "*/*", "*/*/*"};

bool is_newer(const Candidate* left, const Candidate* right) {
  const auto rank = [](const Candidate* candidate) {
    const Version version = candidate->manifest.version.value_or(Version());
    return std::pair(version.prerelease.empty(), version);
  };
  return rank(left) > rank(right);
}

}  // namespace

const Candidate& PackageIndex::in_folder(const fs::path& folder, const Origin& origin) {
  const fs::path real = fs::canonical(folder);
  const Candidate*& known = by_folder_[{real, origin.git}];
  if (known != nullptr) return *known;
  // A link inside the game keeps its own spelling, which is the one that the user knows.
  fs::path spelling = (folder / "").lexically_normal().parent_path();
  std::error_code ignored;
  if (!fs::equivalent(spelling, folder, ignored)) spelling = real;

  Candidate& candidate = candidates_.emplace_back(Candidate{.origin = origin});
  if (fs::equivalent(real.parent_path(), sources_.shipped, ignored) ||
      fs::equivalent(real, renderer_beside(sources_.shipped), ignored)) {
    candidate.origin = {Kind::kShipped};
  }
  // ErrorList in a manifest count only once the game uses its package.
  try {
    ErrorList errors;
    candidate.manifest = read_manifest(spelling, game_folder_, errors);
    candidate.has_errors = errors.count() > 0;
  } catch (const Error&) {
    candidate.manifest = {.folder = spelling, .name = spelling.filename()};
    candidate.has_errors = true;
  }
  candidate.manifest.is_frozen = candidate.origin.is_frozen();
  return *(known = &candidate);
}

// The game's own package hides all others. A shipped one comes before the registry's, so that
// adding a package there changes no game that could do without it.
const CandidateList& PackageIndex::candidates_for(const std::string& name) {
  const auto [entry, is_new] = lists_.try_emplace(name);
  CandidateList& list = entry->second;
  if (!is_new) return list;
  if (const PackagesByName& own = packages_in(game_folder_ / "plugins"); own.contains(name)) {
    return list = {{own.at(name)}, Priority::kFixed};
  }
  if (const PackagesByName& shipped = packages_in(sources_.shipped); shipped.contains(name)) {
    list.candidates.push_back(shipped.at(name));
  }
  add_registered(name, list.candidates);
  if (sources_.updated.contains(name)) list.priority = Priority::kUpdated;
  if (const auto locked = sources_.lock.find(name); locked != sources_.lock.end()) {
    prefer_locked(name, locked->second, list);
  }
  return list;
}

const PackageIndex::PackagesByName& PackageIndex::packages_in(const fs::path& home) {
  const auto [entry, is_new] = by_parent_folder_.try_emplace(home);
  if (!is_new) return entry->second;
  std::vector<fs::path> folders = match_folders(home, "*");
  if (home == sources_.shipped) folders.push_back(renderer_beside(home));
  for (const fs::path& folder : folders) {
    if (!has_manifest(folder)) continue;
    const Candidate& candidate = in_folder(folder);
    entry->second.emplace(candidate.manifest.name, &candidate);
  }
  return entry->second;
}

void PackageIndex::add_registered(const std::string& name,
                                  std::vector<const Candidate*>& candidates) {
  if (sources_.registry.empty()) return;
  std::vector<const Candidate*> registered;
  for (const fs::path& folder : match_folders(sources_.registry / name, "*")) {
    if (!has_manifest(folder)) continue;
    const Candidate& candidate = in_folder(folder, {Kind::kRegistry});
    if (candidate.manifest.name == name) registered.push_back(&candidate);
  }
  std::ranges::stable_sort(registered, is_newer);
  candidates.insert(candidates.end(), registered.begin(), registered.end());
}

void PackageIndex::prefer_locked(const std::string& name, const LockedPackage& locked,
                                 CandidateList& list) {
  if (locked.origin.kind != Kind::kRegistry && locked.origin.kind != Kind::kShipped) return;
  list.priority = Priority::kLocked;
  if (locked.origin.kind == Kind::kShipped) return;
  const auto found = std::ranges::find_if(list.candidates, [&](const Candidate* candidate) {
    return candidate->origin == locked.origin && candidate->manifest.version &&
           candidate->manifest.version->text == locked.version;
  });
  if (found != list.candidates.end()) {
    std::rotate(list.candidates.begin(), found, found + 1);
    return;
  }
  // On another machine, a version that is not there must not silently become another.
  const Manifest gone{
      .name = name, .place = locked.place, .version = Version::parse(locked.version)};
  candidates_.push_back({.manifest = gone, .origin = locked.origin, .is_unavailable = true});
  list.candidates.insert(list.candidates.begin(), &candidates_.back());
}

const Pin& PackageIndex::pin(const Requirement& requirement, const Candidate* by) {
  const auto [entry, is_new] = pins_.try_emplace(&requirement);
  Pin& pin = entry->second;
  if (!is_new || requirement.optional) return pin;
  // `holm add` has registered what a package needs by path.
  const bool is_copy = by != nullptr && by->origin.kind == Kind::kRegistry;
  try {
    if (requirement.git) pin.candidate = &from_git(requirement);
    if (requirement.path && !is_copy) pin.candidate = &by_path(requirement, by);
  } catch (const Error& error) {
    pin.error = error.what();
  }
  return pin;
}

const Candidate& PackageIndex::by_path(const Requirement& requirement, const Candidate* by) {
  const fs::path& path = requirement.path.value();
  const std::string shown = shorten(path.lexically_normal(), game_folder_);
  if (!has_manifest(path)) {
    throw Error("no manifest.toml in " + shown + "; give the path from this manifest's folder");
  }
  Origin origin;
  if (by != nullptr && by->origin.kind == Kind::kGit) {
    origin = by->origin;
    const fs::path repository = fs::canonical(checkout_of(origin.git).folder);
    if (shorten(fs::canonical(path), repository).is_absolute()) {
      throw Error(absl::StrCat(shown, " is outside the repository ", quote(origin.git.address),
                               "; a package from git can name only its neighbours by path"));
    }
  }
  const Candidate& found = in_folder(path, origin);
  if (found.manifest.name == requirement.name) return found;
  throw Error(absl::StrCat("the package in ", shown, " is ", quote(found.manifest.name), ", not ",
                           quote(requirement.name), "; use that name, or another path"));
}

const Candidate& PackageIndex::from_git(const Requirement& requirement) {
  const GitSource& source = requirement.git.value();
  const Checkout& checkout = checkout_of(source);
  std::vector<std::string> others;
  for (const char* depth : kDepths) {
    for (const fs::path& folder : match_folders(checkout.folder, depth)) {
      if (!has_manifest(folder)) continue;
      const Candidate& candidate = in_folder(folder, {Kind::kGit, source, checkout.commit});
      if (candidate.manifest.name == requirement.name) return candidate;
      others.push_back(candidate.manifest.name);
    }
  }
  throw Error(absl::StrCat("no package ", quote(requirement.name), " in ", source.text(), "; ",
                           suggest_or_list(requirement.name, others, "packages")));
}

const Checkout& PackageIndex::checkout_of(const GitSource& source) {
  if (const auto known = checkouts_.find(source); known != checkouts_.end()) return known->second;
  std::string commit;
  for (const auto& [name, locked] : sources_.lock) {
    if (locked.origin.git == source) commit = locked.origin.commit;
  }
  return checkouts_[source] = sources_.fetch(source, commit);
}

std::vector<std::string> PackageIndex::names() {
  std::vector<std::string> names;
  for (const fs::path& home : {game_folder_ / "plugins", sources_.shipped}) {
    for (const auto& [name, candidate] : packages_in(home)) names.push_back(name);
  }
  if (sources_.registry.empty()) return names;
  for (const fs::path& folder : match_folders(sources_.registry, "*")) {
    names.push_back(folder.filename());
  }
  return names;
}

}  // namespace holm::tools
