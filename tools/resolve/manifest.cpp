#include "tools/resolve/manifest.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "libs/content/layout.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

constexpr std::size_t kLongestName = 64;

VersionRange read_range(const std::optional<LocatedText>& word, ErrorList& errors) {
  if (!word) return {};
  if (std::optional<VersionRange> range = VersionRange::parse(word->text)) return *range;
  errors.add(word->place,
             quote(word->text) +
                 R"( is not a version range; write one such as "*", "^1.2" or ">=1.2, <3")");
  return {};
}

Requirement read_dependency(const Setting& setting, const fs::path& folder,
                            const fs::path& game_folder, ErrorList& errors) {
  Requirement dependency{.name = setting.key(), .place = setting.place()};
  if (!setting.is_table()) {
    dependency.range = read_range(setting.word(), errors);
    return dependency;
  }
  setting.allow_only({"version", "path", "git", "rev", "optional"});
  if (const Setting* value = setting.find("version")) {
    dependency.range = read_range(value->word(), errors);
  }
  if (const Setting* value = setting.find("path")) {
    if (const std::optional<LocatedText> path = value->word())
      dependency.path = folder / path->text;
  }
  dependency.git = GitSource::read(setting, folder, game_folder, errors);
  if (dependency.git && dependency.path) {
    errors.add(setting.place(), quote(setting.key()) + R"( has both "path" and "git"; keep one)");
    dependency.git.reset();
  }
  if (const Setting* value = setting.find("optional")) {
    dependency.optional = value->flag().value_or(false);
  }
  return dependency;
}

std::vector<std::string> read_command(const Setting* setting, ErrorList& errors) {
  std::vector<std::string> command;
  if (setting == nullptr) return command;
  const std::size_t before = errors.count();
  for (LocatedText& word : setting->words()) command.push_back(std::move(word.text));
  if (errors.count() == before && (command.empty() || command[0].empty())) {
    errors.add(setting->place(),
               quote(setting->key()) + " names no program; list a program and its arguments");
  }
  return command;
}

void read_identity(const Setting& file, Manifest& manifest, ErrorList& errors) {
  if (const Setting* value = file.find("name"); value == nullptr) {
    errors.add(file.place(), absl::StrCat("the package has no name; write name = ",
                                          quote(manifest.name), " at the top"));
  } else if (const std::optional<LocatedText> name = value->word()) {
    manifest.place = name->place;
    if (check_name(name->text, name->place, errors)) manifest.name = name->text;
  }
  if (const Setting* value = file.find("version"); value == nullptr) {
    manifest.version = Version{};
  } else if (const std::optional<LocatedText> version = value->word()) {
    manifest.version = Version::parse(version->text);
    if (!manifest.version) {
      errors.add(version->place,
                 quote(version->text) + R"( is not a version; write three numbers, as in "0.1.0")");
    }
  }
  if (const Setting* value = file.find("description")) {
    manifest.description = value->word().value_or(LocatedText{}).text;
  }
  if (const Setting* value = file.find("formerly")) {
    for (const LocatedText& former : value->words()) {
      if (former.text == manifest.name) {
        errors.add(former.place,
                   quote(former.text) + " is the package's present name; list only earlier ones");
      } else if (check_name(former.text, former.place, errors)) {
        manifest.former_names.push_back(former.text);
      }
    }
  }
}

void imply_content(Manifest& manifest) {
  if (manifest.name == kContentPackage || !content::has_content(manifest.folder)) return;
  const std::string name = kContentPackage;
  const auto at = std::ranges::lower_bound(manifest.deps, name, {}, &Requirement::name);
  if (at != manifest.deps.end() && at->name == name) return;
  manifest.deps.insert(at, {.name = name, .place = manifest.place});
}

}  // namespace

std::vector<fs::path> files_to_build(const Manifest& manifest) {
  std::vector<fs::path> files = package_files(manifest.folder);
  std::erase_if(files, [&](const fs::path& file) {
    if (*file.begin() == "editor" && file.extension() == ".js") return true;
    return manifest.has_records && *file.begin() == "data" &&
           (file.extension() == ".json" || file.filename() == "holm.renames");
  });
  return files;
}

bool check_name(const std::string& name, const Place& place, ErrorList& errors) {
  const auto allowed = [](char letter) {
    return absl::ascii_islower(letter) || absl::ascii_isdigit(letter) || letter == '-' ||
           letter == '_';
  };
  if (name == "holm") {
    errors.add(place, R"(the package name "holm" is reserved; choose another)");
    return false;
  }
  if (!absl::ascii_islower(name[0]) || name.size() > kLongestName ||
      !std::ranges::all_of(name, allowed)) {
    errors.add(place, absl::StrCat(quote(name), " is not a package name; use up to ", kLongestName,
                                   " of a-z, 0-9, '-' and '_', starting with a letter"));
    return false;
  }
  return true;
}

std::optional<Requirement> read_requirement(const LocatedText& word, ErrorList& errors) {
  const std::size_t at = word.text.find('@');
  Requirement requirement{.name = word.text.substr(0, at), .place = word.place};
  if (!check_name(requirement.name, word.place, errors)) return std::nullopt;
  if (at != std::string::npos) {
    requirement.range = read_range(LocatedText{word.text.substr(at + 1), word.place}, errors);
  }
  return requirement;
}

Manifest read_manifest(const fs::path& folder, const fs::path& game_folder, ErrorList& errors) {
  const fs::path path = folder / kManifestName;
  Manifest manifest{
      .folder = folder, .name = folder.filename(), .place = {shorten(path, game_folder)}};
  const std::optional<Setting> file = Setting::read(path, game_folder, errors);
  if (!file) return manifest;
  file->allow_only({"name", "version", "description", "formerly", "conflicts", "build", "run",
                    "deps", "options", "stages", "tags"});
  read_identity(*file, manifest, errors);

  if (const Setting* value = file->find("conflicts")) {
    for (const LocatedText& word : value->words()) {
      if (auto other = read_requirement(word, errors)) manifest.conflicts.push_back(*other);
    }
  }
  if (const Setting* value = file->find("deps")) {
    for (const Setting& dependency : value->members()) {
      if (!check_name(dependency.key(), dependency.place(), errors)) continue;
      manifest.deps.push_back(read_dependency(dependency, folder, game_folder, errors));
    }
  }
  if (const Setting* value = file->find("tags")) {
    for (const LocatedText& word : value->words()) {
      const auto allowed = [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; };
      if (absl::ascii_isalpha(word.text[0]) && std::ranges::all_of(word.text, allowed) &&
          std::ranges::count(manifest.tags, word.text) == 0) {
        manifest.tags.push_back(word.text);
      } else {
        errors.add(word.place,
                   quote(word.text) + R"( is no name for a new tag; write one such as "Enemy")");
      }
    }
  }
  imply_content(manifest);
  manifest.build = read_command(file->find("build"), errors);
  manifest.run = read_command(file->find("run"), errors);
  if (const Setting* build = file->find("build"); build != nullptr && !file->find("run")) {
    errors.add(build->place(),
               R"("build" is set but "run" is not; add run = [...] to start what it builds)");
  }
  manifest.presets = read_options(*file);
  manifest.stages = read_stages(*file, errors);
  return manifest;
}

}  // namespace holm::tools
