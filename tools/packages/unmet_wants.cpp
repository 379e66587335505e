#include "tools/packages/unmet_wants.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/packages/folders.hpp"

namespace holm::tools {
namespace {

std::string version_of(const Offer& offer) {
  return offer.manifest.version.value_or(Version()).text;
}

class Report {
 public:
  Report(const GameFile& game, const std::vector<Want>& listed, const Solution& solution,
         Offers& offers, Mistakes& mistakes)
      : game_(game), solution_(solution), offers_(offers), mistakes_(mistakes) {
    trace(listed);
  }

  void add(const std::string& name, const Offer* chosen) {
    std::vector<Want> wants = solution_.wants.at(name);
    std::erase_if(wants, [](const Want& want) { return want.is_conflict; });
    if (chosen == nullptr) return add_missing(name, wants);
    const auto unmet =
        std::ranges::find_if(wants, [&](const Want& want) { return !want.admits(*chosen); });
    if (unmet == wants.end()) {
      if (chosen->is_gone) add_gone(*chosen);
    } else if (unmet->pin != nullptr && unmet->pin != chosen) {
      add_twin(*unmet, *chosen, wants);
    } else {
      add_misfit(*unmet, *chosen, wants);
    }
  }

 private:
  // Finds the shortest way from the game to each package.
  void trace(const std::vector<Want>& listed) {
    const std::map<std::string, const Offer*> chosen(solution_.choices.begin(),
                                                     solution_.choices.end());
    std::vector<std::pair<std::string, const Offer*>> queue;
    queue.reserve(listed.size());
    for (const Want& want : listed) queue.emplace_back(want.requirement->name, nullptr);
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
  [[nodiscard]] std::string chain(const Want& want) const {
    const Requirement& requirement = *want.requirement;
    std::string text = absl::StrCat(requirement.name, " ", requirement.range.text());
    if (want.pin != nullptr) absl::StrAppend(&text, " from ", whereabouts(*want.pin));
    for (const Offer* by = want.by; by != nullptr; by = brought_by_.at(by)) {
      text = absl::StrCat(by->manifest.name, " ", version_of(*by), " -> ", text);
    }
    return absl::StrCat("\n  ", requirement.place.text(), ": ", game_.name, " -> ", text);
  }

  // Nothing if the first line of the mistake says it all.
  [[nodiscard]] std::string chains(const std::vector<Want>& wants) const {
    const Offer* by = wants[0].by;
    if (wants.size() == 1 && (by == nullptr || brought_by_.at(by) == nullptr)) return {};
    std::string lines;
    for (const Want& want : wants) lines += chain(want);
    return lines;
  }

  [[nodiscard]] std::string whereabouts(const Offer& offer) const {
    return offer.origin.kind == Origin::Kind::kGit
               ? offer.origin.git.text()
               : shorten(offer.manifest.folder, game_.folder).string();
  }

  void add_missing(const std::string& name, const std::vector<Want>& wants) {
    std::vector<std::string> known = offers_.names();
    for (const auto& [other, offer] : solution_.choices) {
      if (offer != nullptr) known.push_back(other);
    }
    const std::string way_out =
        has_manifest(game_.folder / name)
            ? absl::StrCat("for the folder, list \"./", name, "\" in game.toml")
            : suggest(name, known,
                      "put it in plugins/, list its path in game.toml, or `holm add` it");
    for (const Want& want : wants) {
      if (!want.brings()) continue;
      mistakes_.add(want.requirement->place,
                    absl::StrCat("no package ", quote(name), "; ", way_out, chains({want})));
    }
  }

  void add_gone(const Offer& locked) {
    const std::string& name = locked.manifest.name;
    mistakes_.add(
        locked.manifest.place,
        absl::StrCat(quote(name), " is locked at ", version_of(locked),
                     ", which is not in your registry; `holm add` that version, or choose "
                     "another with `holm update ",
                     name, "`"));
  }

  void add_twin(const Want& unmet, const Offer& chosen, std::vector<Want> wants) {
    const Offer& twin = *unmet.pin;
    if (twin.origin.is_frozen() || chosen.origin.is_frozen()) {
      std::erase_if(wants, [](const Want& want) { return want.pin == nullptr; });
      return mistakes_.add(unmet.requirement->place,
                           absl::StrCat(quote(twin.manifest.name), " is wanted from both ",
                                        whereabouts(chosen), " and ", whereabouts(twin),
                                        "; name the same source in both places", chains(wants)));
    }
    mistakes_.add(twin.manifest.place,
                  absl::StrCat("the package name ", quote(twin.manifest.name), " is taken by ",
                               chosen.manifest.place.text(), "; rename one, or leave one out"));
  }

  void add_misfit(const Want& unmet, const Offer& chosen, std::vector<Want> wants) {
    const Requirement& requirement = *unmet.requirement;
    std::vector<std::string> versions;
    if (std::ranges::none_of(wants, &Want::pin)) {
      for (const Offer* offer : offers_.stock(requirement.name).offers) {
        if (!offer->is_gone) versions.push_back(version_of(*offer));
      }
    }
    std::erase_if(wants, [](const Want& want) { return want.requirement->range.text() == "*"; });
    const std::string cause =
        versions.size() > 1 || chosen.is_gone
            ? absl::StrCat("no version of ", quote(requirement.name), " fits ",
                           wants.size() > 1 ? "all that need it" : quote(requirement.range.text()),
                           " (there are ",
                           versions.empty() ? "none" : absl::StrJoin(versions, ", "),
                           "); change a range, or `holm add` a version that fits")
            : absl::StrCat(quote(requirement.name), " is version ", version_of(chosen), " (",
                           chosen.manifest.place.file, "), which is not in ",
                           quote(requirement.range.text()),
                           "; change the range, or use another version");
    mistakes_.add(requirement.place, cause + chains(wants));
  }

  const GameFile& game_;
  const Solution& solution_;
  Offers& offers_;
  Mistakes& mistakes_;
  std::map<const Offer*, const Offer*> brought_by_;  ///< Null is the game.
};

}  // namespace

void report_unmet_wants(const GameFile& game, const std::vector<Want>& listed,
                        const Solution& solution, Offers& offers, Mistakes& mistakes) {
  Report report(game, listed, solution, offers, mistakes);
  for (const auto& [name, offer] : solution.choices) report.add(name, offer);
}

}  // namespace holm::tools
