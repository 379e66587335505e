#include "tools/resolve/unmet_constraints.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

std::string version_of(const Candidate& candidate) {
  return candidate.manifest.version.value_or(Version()).text;
}

class Report {
 public:
  Report(const GameFile& game, const std::vector<Constraint>& listed, const Solution& solution,
         PackageIndex& index, ErrorList& errors)
      : game_(game), solution_(solution), index_(index), errors_(errors) {
    trace(listed);
  }

  void add(const std::string& name, const Candidate* chosen) {
    std::vector<Constraint> constraints = solution_.constraints.at(name);
    std::erase_if(constraints, [](const Constraint& constraint) { return constraint.is_conflict; });
    if (chosen == nullptr) return add_missing(name, constraints);
    const auto unmet = std::ranges::find_if(
        constraints, [&](const Constraint& constraint) { return !constraint.admits(*chosen); });
    if (unmet == constraints.end()) {
      if (chosen->is_unavailable) add_unavailable(*chosen);
    } else if (unmet->pin != nullptr && unmet->pin != chosen) {
      add_duplicate(*unmet, *chosen, constraints);
    } else {
      add_version_mismatch(*unmet, *chosen, constraints);
    }
  }

 private:
  // Finds the shortest way from the game to each package.
  void trace(const std::vector<Constraint>& listed) {
    const std::map<std::string, const Candidate*> chosen(solution_.choices.begin(),
                                                         solution_.choices.end());
    std::vector<std::pair<std::string, const Candidate*>> queue;
    queue.reserve(listed.size());
    for (const Constraint& constraint : listed)
      queue.emplace_back(constraint.requirement->name, nullptr);
    for (std::size_t i = 0; i < queue.size(); ++i) {  // It grows on the way.
      const auto [name, by] = queue[i];
      const auto found = chosen.find(name);
      if (found == chosen.end() || found->second == nullptr) continue;
      if (!brought_by_.emplace(found->second, by).second) continue;
      for (const Requirement& dependency : found->second->manifest.deps) {
        if (!dependency.optional) queue.emplace_back(dependency.name, found->second);
      }
    }
  }

  // "\n  plugins/ai/manifest.toml:4: my-game -> kit 1.0.0 -> ai 0.1.0 -> physics ^2".
  [[nodiscard]] std::string chain(const Constraint& constraint) const {
    const Requirement& requirement = *constraint.requirement;
    std::string text = absl::StrCat(requirement.name, " ", requirement.range.text());
    if (constraint.pin != nullptr) absl::StrAppend(&text, " from ", location(*constraint.pin));
    for (const Candidate* by = constraint.by; by != nullptr; by = brought_by_.at(by)) {
      text = absl::StrCat(by->manifest.name, " ", version_of(*by), " -> ", text);
    }
    return absl::StrCat("\n  ", requirement.place.text(), ": ", game_.name, " -> ", text);
  }

  // Nothing if the first line of the error says it all.
  [[nodiscard]] std::string chains(const std::vector<Constraint>& constraints) const {
    const Candidate* by = constraints[0].by;
    if (constraints.size() == 1 && (by == nullptr || brought_by_.at(by) == nullptr)) return {};
    std::string lines;
    for (const Constraint& constraint : constraints) lines += chain(constraint);
    return lines;
  }

  [[nodiscard]] std::string location(const Candidate& candidate) const {
    return candidate.origin.kind == Origin::Kind::kGit
               ? candidate.origin.git.text()
               : shorten(candidate.manifest.folder, game_.folder).string();
  }

  void add_missing(const std::string& name, const std::vector<Constraint>& constraints) {
    std::vector<std::string> known = index_.names();
    for (const auto& [other, candidate] : solution_.choices) {
      if (candidate != nullptr) known.push_back(other);
    }
    const std::string way_out =
        has_manifest(game_.folder / name)
            ? absl::StrCat("for the folder, list \"./", name, "\" in game.toml")
            : suggest(name, known,
                      "put it in plugins/, list its path in game.toml, or `holm add` it");
    for (const Constraint& constraint : constraints) {
      if (!constraint.is_required()) continue;
      errors_.add(constraint.requirement->place,
                  absl::StrCat("no package ", quote(name), "; ", way_out, chains({constraint})));
    }
  }

  void add_unavailable(const Candidate& locked) {
    const std::string& name = locked.manifest.name;
    errors_.add(locked.manifest.place,
                absl::StrCat(quote(name), " is locked at ", version_of(locked),
                             ", which is not in your registry; `holm add` that version, or choose "
                             "another with `holm update ",
                             name, "`"));
  }

  void add_duplicate(const Constraint& unmet, const Candidate& chosen,
                     std::vector<Constraint> constraints) {
    const Candidate& duplicate = *unmet.pin;
    if (duplicate.origin.is_frozen() || chosen.origin.is_frozen()) {
      std::erase_if(constraints,
                    [](const Constraint& constraint) { return constraint.pin == nullptr; });
      return errors_.add(
          unmet.requirement->place,
          absl::StrCat(quote(duplicate.manifest.name), " is wanted from both ", location(chosen),
                       " and ", location(duplicate), "; name the same source in both places",
                       chains(constraints)));
    }
    errors_.add(duplicate.manifest.place,
                absl::StrCat("the package name ", quote(duplicate.manifest.name), " is taken by ",
                             chosen.manifest.place.text(), "; rename one, or leave one out"));
  }

  void add_version_mismatch(const Constraint& unmet, const Candidate& chosen,
                            std::vector<Constraint> constraints) {
    const Requirement& requirement = *unmet.requirement;
    std::vector<std::string> versions;
    if (std::ranges::none_of(constraints, &Constraint::pin)) {
      for (const Candidate* candidate : index_.candidates_for(requirement.name).candidates) {
        if (!candidate->is_unavailable) versions.push_back(version_of(*candidate));
      }
    }
    std::erase_if(constraints, [](const Constraint& constraint) {
      return constraint.requirement->range.text() == "*";
    });
    const std::string cause =
        versions.size() > 1 || chosen.is_unavailable
            ? absl::StrCat(
                  "no version of ", quote(requirement.name), " fits ",
                  constraints.size() > 1 ? "all that need it" : quote(requirement.range.text()),
                  " (there are ", versions.empty() ? "none" : absl::StrJoin(versions, ", "),
                  "); change a range, or `holm add` a version that fits")
            : absl::StrCat(quote(requirement.name), " is version ", version_of(chosen), " (",
                           chosen.manifest.place.file, "), which is not in ",
                           quote(requirement.range.text()),
                           "; change the range, or use another version");
    errors_.add(requirement.place, cause + chains(constraints));
  }

  const GameFile& game_;
  const Solution& solution_;
  PackageIndex& index_;
  ErrorList& errors_;
  std::map<const Candidate*, const Candidate*> brought_by_;  ///< Null is the game.
};

}  // namespace

void report_unmet_constraints(const GameFile& game, const std::vector<Constraint>& listed,
                              const Solution& solution, PackageIndex& index, ErrorList& errors) {
  Report report(game, listed, solution, index, errors);
  for (const auto& [name, candidate] : solution.choices) report.add(name, candidate);
}

}  // namespace holm::tools
