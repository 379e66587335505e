#include "tools/packages/resolve.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <deque>
#include <map>

#include "tools/os/error.hpp"
#include "tools/packages/folders.hpp"

namespace holm::tools {
namespace {

bool is_glob(const std::string& text) { return text.find_first_of("*?[") != std::string::npos; }

bool is_path(const std::string& text) {
  const std::string name = text.substr(0, text.find('@'));
  return text.find_first_of("/\\") != std::string::npos || name.starts_with('.') || is_glob(name);
}

bool looks_like_a_package(const fs::path& folder) {
  return std::ranges::any_of(package_files(folder), [](const fs::path& file) {
    return file.extension() == ".cpp" || file.extension() == ".toml" || file == "plugin.py";
  });
}

bool admits(const Requirement& wanted, const Manifest& found) {
  return !found.version || wanted.range.contains(*found.version);
}

class Resolver {
 public:
  Resolver(const GameFile& game, const fs::path& shipped, Mistakes& mistakes)
      : game_(game), shipped_(shipped), mistakes_(mistakes) {}

  Composition resolve() {
    const std::size_t before = mistakes_.count();
    // Whatever is given by path is loaded before any name is looked up, so that it wins.
    std::vector<std::vector<std::string>> listed{{load(shipped_ / "core").name}};
    for (const Word& entry : game_.plugins) {
      listed.push_back(is_path(entry.text) ? load_matches(entry) : std::vector<std::string>());
    }
    load_paths();
    for (std::size_t i = 0; i < game_.plugins.size(); ++i) {
      if (is_path(game_.plugins[i].text)) continue;
      const std::optional<Requirement> wanted = read_requirement(game_.plugins[i], mistakes_);
      if (wanted && require(*wanted)) listed[i + 1] = {wanted->name};
    }
    result_.has_every_entry = game_.lists_plugins_rightly && mistakes_.count() == before;
    for (std::size_t i = 0; i < loaded_.size(); ++i) {  // It grows on the way.
      for (const Requirement& dependency : loaded_[i].deps) {
        if (!dependency.optional && !dependency.path) require(dependency);
      }
    }

    for (const auto& names : listed) {
      for (const std::string& name : names) place(*by_name_.at(name));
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
  const Manifest& load(const fs::path& folder) {
    const Manifest*& known = by_folder_[fs::canonical(folder)];
    if (known != nullptr) return *known;
    // A link inside the game keeps its own spelling, which is the one that the user knows.
    fs::path spelling = (folder / "").lexically_normal().parent_path();
    if (std::error_code error; !fs::equivalent(spelling, folder, error)) {
      spelling = fs::canonical(folder);
    }
    const std::size_t before = mistakes_.count();
    Manifest manifest = read_manifest(spelling, game_.folder, mistakes_);
    if (const auto twin = by_name_.find(manifest.name); twin != by_name_.end()) {
      mistakes_.add(manifest.place,
                    absl::StrCat("the package name ", quote(manifest.name), " is taken by ",
                                 twin->second->place.text(), "; rename one, or leave one out"));
      return *(known = twin->second);
    }
    known = &loaded_.emplace_back(std::move(manifest));
    by_name_[known->name] = known;
    if (mistakes_.count() > before) misread_.insert(known->name);
    return *known;
  }

  std::vector<std::string> load_matches(const Word& entry) {
    const std::vector<fs::path> folders = match_folders(game_.folder, entry.text);
    // Version control drops an empty plugins/ folder, which must not break the usual entry.
    if (folders.empty() && entry.text != "plugins/*") {
      std::vector<std::string> known{"plugins/*"};
      for (const fs::path& folder : match_folders(game_.folder, "plugins/*")) {
        known.push_back(shorten(folder, game_.folder));
      }
      mistakes_.add(entry.place,
                    absl::StrCat("no folder matches ", quote(entry.text), "; ",
                                 suggest(entry.text, known, "give a path from the game's folder")));
    }
    std::vector<std::string> names;
    for (const fs::path& folder : folders) {
      if (has_manifest(folder)) {
        names.push_back(load(folder).name);
      } else if (!is_glob(entry.text) || looks_like_a_package(folder)) {
        mistakes_.add(entry.place, shorten(folder, game_.folder).string() +
                                       " has no manifest.toml; add one with the package's name");
      }
    }
    std::ranges::sort(names);
    return names;
  }

  // Follows the dependencies by path of everything that was loaded since the last call.
  void load_paths() {
    for (; followed_ < loaded_.size(); ++followed_) {
      for (const Requirement& dependency : loaded_[followed_].deps) {
        if (!dependency.path || dependency.optional) continue;
        const std::string shown = shorten(dependency.path->lexically_normal(), game_.folder);
        if (!has_manifest(*dependency.path)) {
          mistakes_.add(dependency.place,
                        absl::StrCat("no manifest.toml in ", shown,
                                     "; give the path from this manifest's folder"));
        } else if (const Manifest& found = load(*dependency.path); found.name != dependency.name) {
          mistakes_.add(dependency.place,
                        absl::StrCat("the package in ", shown, " is ", quote(found.name), ", not ",
                                     quote(dependency.name), "; use that name, or another path"));
        } else {
          check_version(dependency, found);
        }
      }
    }
  }

  bool require(const Requirement& wanted) {
    if (!by_name_.contains(wanted.name)) {
      if (const auto offer = available().find(wanted.name); offer != available().end()) {
        load(offer->second);
        load_paths();
      }
    }
    if (const auto found = by_name_.find(wanted.name); found != by_name_.end()) {
      check_version(wanted, *found->second);
      return true;
    }
    std::vector<std::string> known;
    known.reserve(by_name_.size() + available().size());
    for (const auto& [name, manifest] : by_name_) known.push_back(name);
    for (const auto& [name, folder] : available()) known.push_back(name);
    const std::string way_out =
        has_manifest(game_.folder / wanted.name)
            ? absl::StrCat("for the folder, list \"./", wanted.name, "\" in game.toml")
            : suggest(wanted.name, known, "put it in plugins/, or list its path in game.toml");
    result_.missing.insert(wanted.name);
    mistakes_.add(wanted.place, absl::StrCat("no package ", quote(wanted.name), "; ", way_out));
    return false;
  }

  // The packages that can be had by name. The game's own hide shipped ones.
  const std::map<std::string, fs::path>& available() {
    if (!available_.empty()) return available_;
    for (const fs::path& home : {game_.folder / "plugins", shipped_}) {
      for (const fs::path& folder : match_folders(home, "*")) {
        if (has_manifest(folder)) available_.emplace(name_in(folder), folder);
      }
    }
    return available_;
  }

  // Mistakes in a manifest count only once the game uses its package.
  [[nodiscard]] std::string name_in(const fs::path& folder) const {
    try {
      Mistakes unused;
      return read_manifest(folder, game_.folder, unused).name;
    } catch (const Error&) {
      return folder.filename();
    }
  }

  void check_version(const Requirement& wanted, const Manifest& found) {
    if (admits(wanted, found)) return;
    mistakes_.add(wanted.place,
                  absl::StrCat(quote(wanted.name), " is version ", found.version->text, " (",
                               found.place.file, "), which is not in ", quote(wanted.range.text()),
                               "; change the range, or use another version"));
  }

  std::size_t place(const Manifest& manifest) {
    if (const auto done = positions_.find(manifest.name); done != positions_.end()) {
      return done->second;
    }
    chain_.push_back(manifest.name);
    std::error_code ignored;
    Package package{.manifest = manifest,
                    .is_shipped = fs::equivalent(manifest.folder / "..", shipped_, ignored),
                    .is_resolved = !misread_.contains(manifest.name)};
    for (const Requirement& dependency : manifest.deps) {
      const auto found = by_name_.find(dependency.name);
      if (found == by_name_.end()) {
        (dependency.optional ? result_.absent : result_.missing).insert(dependency.name);
        package.is_resolved &= dependency.optional;
        continue;
      }
      if (dependency.optional) check_version(dependency, *found->second);
      if (const auto start = std::ranges::find(chain_, dependency.name); start != chain_.end()) {
        mistakes_.add(
            dependency.place,
            absl::StrCat("a cycle of dependencies, ", absl::StrJoin(start, chain_.end(), " -> "),
                         " -> ", *start, "; move what they share to a package of its own"));
        package.is_resolved = false;
        continue;
      }
      const std::size_t position = place(*found->second);
      const Package& needed = result_.packages[position];
      package.needs.insert(position);
      package.needs.insert(needed.needs.begin(), needed.needs.end());
      package.is_resolved &= needed.is_resolved && admits(dependency, needed.manifest);
    }
    chain_.pop_back();
    result_.packages.push_back(std::move(package));
    return positions_[manifest.name] = result_.packages.size() - 1;
  }

  void check_conflicts(const Manifest& manifest) {
    for (const Requirement& conflict : manifest.conflicts) {
      const auto found = by_name_.find(conflict.name);
      if (found == by_name_.end() || found->second->name == manifest.name) continue;
      const Manifest& other = *found->second;
      if (other.version && !conflict.range.contains(*other.version)) continue;
      mistakes_.add(conflict.place,
                    absl::StrCat(quote(manifest.name), " conflicts with ", quote(other.name), " (",
                                 other.place.file, "); take one of them out of the game"));
    }
  }

  const GameFile& game_;
  const fs::path& shipped_;
  Mistakes& mistakes_;

  std::deque<Manifest> loaded_;  ///< A deque keeps references good as it grows.
  std::size_t followed_ = 0;
  std::map<fs::path, const Manifest*> by_folder_;
  std::map<std::string, const Manifest*> by_name_;
  std::map<std::string, fs::path> available_;
  std::set<std::string> misread_;

  std::vector<std::string> chain_;
  std::map<std::string, std::size_t> positions_;
  Composition result_;
};

}  // namespace

Composition resolve(const GameFile& game, const fs::path& shipped, Mistakes& mistakes) {
  return Resolver(game, shipped, mistakes).resolve();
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
