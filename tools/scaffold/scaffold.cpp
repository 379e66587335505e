#include "tools/scaffold/scaffold.hpp"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <unistd.h>

#include <algorithm>

#include "tools/bindings/cpp_names.hpp"
#include "tools/game/text/error_list.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"
#include "tools/resolve/manifest.hpp"

namespace holm::tools {
namespace {

fs::path template_for(const std::string& language, const Installation& holm) {
  const std::vector<std::string> languages{"cpp", "rust", "python"};
  if (std::ranges::count(languages, language) == 0) {
    throw UsageError(absl::StrCat("--lang cannot be ", quote(language), "; ",
                                  suggest_or_list(language, languages, "languages")));
  }
  return holm.source / "tools/scaffold/templates" / language;
}

void check_name(const std::string& name, const Installation& holm) {
  ErrorList errors;
  const std::optional<Requirement> read = read_requirement({name, Place{}}, errors);
  if (!read || read->name != name) {
    try {
      if (!read) errors.raise();
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
    throw UsageError(quote(name) + " is not a package name; its version goes in its manifest");
  }
  if (name == kRendererPackage || has_manifest(holm.shipped_packages / name)) {
    throw UsageError(absl::StrCat("Holm ships a package called ", quote(name), "; choose another"));
  }
}

void refuse_to_overwrite(const fs::path& path) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(path, ignored))) {
    throw Error(path.string() + " exists already; choose another name, or move it away");
  }
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw os_error("cannot make the folder " + folder.string(), error.value());
}

std::string read_template(const fs::path& path) {
  const std::optional<std::string> text = read_file(path);
  if (!text) throw os_error("cannot read " + path.string());
  return *text;
}

void copy_package(const fs::path& original, const fs::path& parent, const std::string& name) {
  refuse_to_overwrite(parent / name);
  make_folder(parent);

  // Hidden until it is whole, since `holm watch` may be looking.
  const fs::path draft = parent / absl::StrCat(".", name, ".", ::getpid());
  const absl::Cleanup sweep = [&] {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
  };
  const std::string identifier = cpp_identifier(name);
  const auto named = [&](const std::string& text) {
    return absl::StrReplaceAll(text, {{"my-plugin", name}, {"my_plugin", identifier}});
  };
  make_folder(draft);
  for (const fs::path& file : package_files(original)) {
    write_file(draft / (file == "gitignore" ? ".gitignore" : named(file)),
               named(read_template(original / file)));
  }
  fs::rename(draft, parent / name);
}

}  // namespace

void make_game(const fs::path& folder, const std::string& language, const Installation& holm) {
  const fs::path templates = template_for(language, holm).parent_path();
  const fs::path scene = "scenes/start.json";
  for (const fs::path& path : {fs::path("game.toml"), scene, fs::path("plugins") / kFirstPackage}) {
    refuse_to_overwrite(folder / path);
  }
  make_folder(folder);
  make_folder(folder / scene.parent_path());
  copy_package(templates / kFirstPackage / language, folder / "plugins", kFirstPackage);
  write_file(folder / scene, read_template(templates / "game" / scene));
  const std::string name = json_string(fs::canonical(folder).filename().string());
  write_file(folder / "game.toml", absl::StrReplaceAll(read_template(templates / "game/game.toml"),
                                                       {{"\"my-game\"", name}}));
}

void make_package(const fs::path& parent, const std::string& name, const std::string& language,
                  const Installation& holm) {
  const fs::path original = template_for(language, holm);
  check_name(name, holm);
  copy_package(original, parent, name);
}

}  // namespace holm::tools
