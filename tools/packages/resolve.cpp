#include "tools/packages/resolve.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/packages/folders.hpp"
#include "tools/packages/game_wants.hpp"
#include "tools/packages/unmet_wants.hpp"

namespace holm::tools {
namespace {

class Resolver {
 public:
  Resolver(const GameFile& game, const Sources& sources, Mistakes& mistakes)
      : game_(game), sources_(sources), offers_(game.folder, sources), mistakes_(mistakes) {}

  Composition resolve() {
    const GameWants listed(game_, sources_.shipped, offers_, mistakes_);
    const Solution solution = solve(listed.wants, offers_);
    for (const auto& [name, offer] : solution.choices) {
      if (offer != nullptr && !offer->is_gone) chosen_[name] = offer;
    }
    for (const auto& [name, offer] : chosen_) check_manifest(*offer);
    report_unmet_wants(game_, listed.wants, solution, offers_, mistakes_);

    result_.has_every_entry = listed.has_every_entry;
    for (const Want& want : listed.wants) {
      const std::string& name = want.requirement->name;
      result_.listed.push_back(name);
      if (chosen_.contains(name)) {
        place(*chosen_.at(name));
        result_.has_every_entry &= want.admits(*chosen_.at(name));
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
    result_.stages = merge_stages(stages, mistakes_);
    return std::move(result_);
  }

 private:
  void check_manifest(const Offer& offer) {
    if (offer.is_misread) read_manifest(offer.manifest.folder, game_.folder, mistakes_);
    for (const Requirement& dependency : offer.manifest.deps) {
      const std::string& fault = offers_.pin(dependency, &offer).fault;
      if (!fault.empty()) mistakes_.add(dependency.place, fault);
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
    mistakes_.add(
        locked.place,
        absl::StrCat(
            "the content of ", quote(manifest.name), " ", locked.version, " in ",
            shorten(manifest.folder, game_.folder).string(), " has changed: its hash is ",
            package.hash, ", not ", locked.hash, "; ",
            is_git ? "remove build/git to fetch it again" : "`holm add --replace` the original",
            ", or lock it anew with `holm update ", manifest.name, "`"));
    return false;
  }

  std::size_t place(const Offer& offer) {
    const Manifest& manifest = offer.manifest;
    if (const auto done = positions_.find(manifest.name); done != positions_.end()) {
      return done->second;
    }
    chain_.push_back(manifest.name);
    Package package{.manifest = manifest, .origin = offer.origin};
    if (offer.origin.is_frozen()) package.hash = content_hash(manifest.folder);
    package.is_resolved = has_locked_content(package) && !offer.is_misread;
    for (const Requirement& dependency : manifest.deps) follow(dependency, offer, package);
    package.manifest.has_records = std::ranges::any_of(package.needs, [&](std::size_t need) {
      return result_.packages[need].manifest.name == kContentPackage;
    });
    chain_.pop_back();
    result_.packages.push_back(std::move(package));
    return positions_[manifest.name] = result_.packages.size() - 1;
  }

  void follow(const Requirement& dependency, const Offer& by, Package& package) {
    const auto found = chosen_.find(dependency.name);
    if (found == chosen_.end()) {
      (dependency.optional ? result_.absent : result_.missing).insert(dependency.name);
      package.is_resolved &= dependency.optional;
      return;
    }
    if (const auto start = std::ranges::find(chain_, dependency.name); start != chain_.end()) {
      mistakes_.add(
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
    const Pin& pin = offers_.pin(dependency, &by);
    package.is_resolved &= needed.is_resolved && pin.fault.empty() &&
                           Want{&dependency, &by, pin.offer}.admits(*found->second);
  }

  void check_conflicts(const Manifest& manifest) {
    for (const Requirement& conflict : manifest.conflicts) {
      const auto found = chosen_.find(conflict.name);
      if (found == chosen_.end() || conflict.name == manifest.name) continue;
      const Manifest& other = found->second->manifest;
      if (other.version && !conflict.range.contains(*other.version)) continue;
      mistakes_.add(conflict.place,
                    absl::StrCat(quote(manifest.name), " conflicts with ", quote(other.name), " (",
                                 other.place.file, "); take one of them out of the game"));
    }
  }

  const GameFile& game_;
  const Sources& sources_;
  Offers offers_;
  Mistakes& mistakes_;

  std::map<std::string, const Offer*> chosen_;
  std::vector<std::string> chain_;
  std::map<std::string, std::size_t> positions_;
  Composition result_;
};

}  // namespace

Composition resolve(const GameFile& game, const Sources& sources, Mistakes& mistakes) {
  return Resolver(game, sources, mistakes).resolve();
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
