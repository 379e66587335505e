#include "tools/resolve/resolve.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/resolve/folders.hpp"
#include "tools/resolve/game_constraints.hpp"
#include "tools/resolve/unmet_constraints.hpp"

namespace holm::tools {
namespace {

class Resolver {
 public:
  Resolver(const GameFile& game, const Sources& sources, ErrorList& errors)
      : game_(game), sources_(sources), index_(game.folder, sources), errors_(errors) {}

  Composition resolve() {
    const GameConstraints listed(game_, sources_.shipped, index_, errors_);
    const Solution solution = solve(listed.constraints, index_);
    for (const auto& [name, candidate] : solution.choices) {
      if (candidate != nullptr && !candidate->is_unavailable) chosen_[name] = candidate;
    }
    for (const auto& [name, candidate] : chosen_) check_manifest(*candidate);
    report_unmet_constraints(game_, listed.constraints, solution, index_, errors_);

    result_.has_every_entry = listed.has_every_entry;
    for (const Constraint& constraint : listed.constraints) {
      const std::string& name = constraint.requirement->name;
      result_.listed.push_back(name);
      if (chosen_.contains(name)) {
        place(*chosen_.at(name));
        result_.has_every_entry &= constraint.admits(*chosen_.at(name));
      } else {
        result_.missing.insert(name);
        result_.has_every_entry = false;
      }
    }
    std::vector<StageTable> stages;
    for (const Package& package : result_.packages) {
      check_conflicts(package.manifest);
      stages.push_back(package.manifest.stages);
    }
    stages.push_back(game_.stages);
    result_.stages = merge_stages(stages, errors_);
    return std::move(result_);
  }

 private:
  void check_manifest(const Candidate& candidate) {
    if (candidate.has_errors) read_manifest(candidate.manifest.folder, game_.folder, errors_);
    for (const Requirement& dependency : candidate.manifest.deps) {
      const std::string& error = index_.pin(dependency, &candidate).error;
      if (!error.empty()) errors_.add(dependency.place, error);
    }
  }

  bool has_locked_content(const Package& package) {
    const Manifest& manifest = package.manifest;
    const auto entry = sources_.lock.find(manifest.name);
    if (entry == sources_.lock.end()) return true;
    const LockedPackage& locked = entry->second;
    const bool is_git = package.origin.kind == Origin::Kind::kGit;
    const bool is_same = locked.origin == package.origin &&
                         (is_git || locked.version == manifest.version.value_or(Version()).text);
    if (!is_same || locked.hash == package.hash) return true;
    errors_.add(
        locked.place,
        absl::StrCat(
            "the content of ", quote(manifest.name), " ", locked.version, " in ",
            shorten(manifest.folder, game_.folder).string(), " has changed: its hash is ",
            package.hash, ", not ", locked.hash, "; ",
            is_git ? "remove build/git to fetch it again" : "`holm add --replace` the original",
            ", or lock it anew with `holm update ", manifest.name, "`"));
    return false;
  }

  std::size_t place(const Candidate& candidate) {
    const Manifest& manifest = candidate.manifest;
    if (const auto done = positions_.find(manifest.name); done != positions_.end()) {
      return done->second;
    }
    chain_.push_back(manifest.name);
    Package package{.manifest = manifest, .origin = candidate.origin};
    if (candidate.origin.is_frozen()) package.hash = content_hash(manifest.folder);
    package.is_resolved = has_locked_content(package) && !candidate.has_errors;
    for (const Requirement& dependency : manifest.deps) follow(dependency, candidate, package);
    package.manifest.has_records = std::ranges::any_of(package.needs, [&](std::size_t need) {
      return result_.packages[need].manifest.name == kContentPackage;
    });
    chain_.pop_back();
    result_.packages.push_back(std::move(package));
    return positions_[manifest.name] = result_.packages.size() - 1;
  }

  void follow(const Requirement& dependency, const Candidate& by, Package& package) {
    const auto found = chosen_.find(dependency.name);
    if (found == chosen_.end()) {
      (dependency.optional ? result_.absent : result_.missing).insert(dependency.name);
      package.is_resolved &= dependency.optional;
      return;
    }
    if (const auto start = std::ranges::find(chain_, dependency.name); start != chain_.end()) {
      errors_.add(
          dependency.place,
          absl::StrCat("a cycle of dependencies, ", absl::StrJoin(start, chain_.end(), " -> "),
                       " -> ", *start, "; move what they share to a package of its own"));
      package.is_resolved = false;
      return;
    }
    const std::size_t position = place(*found->second);
    const Package& needed = result_.packages[position];
    package.needs.insert(position);
    package.needs.insert(needed.needs.begin(), needed.needs.end());
    const Pin& pin = index_.pin(dependency, &by);
    package.is_resolved &= needed.is_resolved && pin.error.empty() &&
                           Constraint{&dependency, &by, pin.candidate}.admits(*found->second);
  }

  void check_conflicts(const Manifest& manifest) {
    for (const Requirement& conflict : manifest.conflicts) {
      const auto found = chosen_.find(conflict.name);
      if (found == chosen_.end() || conflict.name == manifest.name) continue;
      const Manifest& other = found->second->manifest;
      if (other.version && !conflict.range.contains(*other.version)) continue;
      errors_.add(conflict.place,
                  absl::StrCat(quote(manifest.name), " conflicts with ", quote(other.name), " (",
                               other.place.file, "); take one of them out of the game"));
    }
  }

  const GameFile& game_;
  const Sources& sources_;
  PackageIndex index_;
  ErrorList& errors_;

  std::map<std::string, const Candidate*> chosen_;
  std::vector<std::string> chain_;
  std::map<std::string, std::size_t> positions_;
  Composition result_;
};

}  // namespace

Composition resolve(const GameFile& game, const Sources& sources, ErrorList& errors) {
  return Resolver(game, sources, errors).resolve();
}

Lock lock_of(const Composition& composition) {
  Lock lock;
  for (const Package& package : composition.packages) {
    lock[package.manifest.name] = {package.manifest.version.value_or(Version()).text,
                                   package.origin, package.hash};
  }
  return lock;
}

std::vector<std::string> folders_left_out(const GameFile& game, const Composition& composition) {
  std::vector<std::string> sentences;
  for (const fs::path& folder : match_folders(game.folder, "plugins/*")) {
    const auto is_inside = [real = fs::canonical(folder)](const Package& package) {
      return shorten(fs::canonical(package.manifest.folder), real).is_relative();
    };
    if (std::ranges::any_of(composition.packages, is_inside)) continue;
    const std::string shown = shorten(folder, game.folder);
    sentences.push_back(absl::StrCat(
        shown, " is not part of the game; ",
        has_manifest(folder)
            ? absl::StrCat("to use it, add ", quote(shown), R"( to "plugins" in game.toml)")
            : "it has no manifest.toml"));
  }
  return sentences;
}

}  // namespace holm::tools
