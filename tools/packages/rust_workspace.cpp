#include "tools/packages/rust_workspace.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "tools/game/json_text.hpp"
#include "tools/game/settings.hpp"
#include "tools/os/error.hpp"
#include "tools/packages/folders.hpp"

namespace holm::tools {
namespace {

using absl::StrAppend;
using absl::StrCat;

constexpr const char* kGenerated = "# Holm generates this file.\n";

// JSON's escapes are TOML's too.
std::string path_entry(const std::string& name, const fs::path& folder) {
  return StrCat(json_string(name), " = { path = ", json_string(folder.string()), " }\n");
}

bool has_crate(const fs::path& folder) {
  return !folder.empty() && fs::exists(folder / kCargoManifest);
}

}  // namespace

std::vector<fs::path> rust_sources(std::vector<fs::path> files) {
  std::erase_if(files, [](const fs::path& file) {
    return file.extension() != ".rs" && file.filename() != kCargoManifest && file != kCargoLock;
  });
  return files;
}

Crate::Crate(fs::path its_folder, const BuildSite& site) : folder(std::move(its_folder)) {
  Mistakes mistakes;
  const std::optional<Setting> top = Setting::read(folder / kCargoManifest, site.base, mistakes);
  mistakes.raise();
  const Setting* package = top->find("package");
  const Setting* given = package == nullptr ? nullptr : package->find("name");
  if (given == nullptr) {
    throw Error(top->place().text() + ": this crate has no name; give it one under [package]");
  }
  name = given->word().value_or(Word()).text;
  if (const Setting* table = top->find("dependencies")) {
    for (const Setting& one : table->members()) {
      const Setting* renamed = one.is_table() ? one.find("package") : nullptr;
      dependencies.push_back(renamed != nullptr ? renamed->word().value_or(Word()).text
                                                : one.key());
    }
  }
  has_dev_dependencies = top->find("dev-dependencies") != nullptr;
  mistakes.raise();
}

std::string Crate::spec() const {
  const std::string path = absl::StrReplaceAll(
      folder.string(), {{"%", "%25"}, {"#", "%23"}, {"?", "%3F"}, {"\\", "%5C"}});
  return StrCat("file://", path, "#", name);
}

RustWorkspace::RustWorkspace(const Manifest& manifest, const BuildSite& site,
                             const Installation& holm)
    : folder_(site.workspace / "cargo"), target_(site.cache / "cargo") {
  crates_.emplace_back(manifest.folder, site);
  if (has_crate(manifest.folder / kExports)) crates_.emplace_back(manifest.folder / kExports, site);
  patches_ = StrCat(kGenerated, "[patch.crates-io]\n",
                    path_entry("holm", holm.source / "bridges/rust/holm"),
                    path_entry("deps", site.bindings / "deps"));
  std::string exporters;
  for (const Dependency& dependency : site.dependencies) {
    if (!has_crate(dependency.exports)) continue;
    const Crate& exported = crates_.emplace_back(dependency.exports, site);
    patches_ += path_entry(exported.name, exported.folder);
    // Without a plugin of its own, what the crate declares is its dependent's.
    if (dependency.declarations != nullptr) {
      StrAppend(&exporters, exported.name, "=", dependency.name, ",");
    }
  }
  StrAppend(&patches_, "\n[env]\nHOLM_EXPORTERS = { force = true, value = ", json_string(exporters),
            " }\n");

  write_file(folder_ / kCargoManifest,
             StrCat(kGenerated,
                    "[package]\nname = \"holm-workspace\"\nedition = \"2024\"\n\n"
                    "[lib]\npath = \"lib.rs\"\n\n[workspace]\n\n[dependencies]\n",
                    path_entry(package().name, package().folder)));
  write_file(folder_ / "lib.rs", "");
  write_file(folder_ / "config.toml", patches_ + profile(site.sanitized));
  seed_lock_file(holm);
}

// Cargo keeps what it can of the versions in a lock file.
void RustWorkspace::seed_lock_file(const Installation& holm) const {
  const std::string seed = read_file(package().folder / kCargoLock)
                               .value_or(read_file(holm.source / kCargoLock).value_or(""));
  if (read_file(folder_ / "seed.lock") == seed) return;
  write_file(folder_ / kCargoLock, seed);
  write_file(folder_ / "seed.lock", seed);
}

// Its first part comes to the same as the profile in Holm's own Cargo.toml. It spells out Cargo's
// defaults too, since it overrides the user's configuration only where it speaks.
std::string RustWorkspace::profile(bool sanitized) const {
  std::string text =
      "\n[profile.release]\nopt-level = 2\npanic = \"unwind\"\nlto = false\n"
      "debug = false\nstrip = \"debuginfo\"\ndebug-assertions = false\noverflow-checks = false\n";
  for (const Crate& crate : crates_) {
    StrAppend(&text, "\n[profile.release.package.", json_string(crate.spec()),
              "]\ndebug = true\nstrip = false\nsplit-debuginfo = \"off\"\n",
              sanitized ? "opt-level = 0\ndebug-assertions = true\noverflow-checks = true\n"
                        : "opt-level = 3\n");
  }
  return text;
}

Launch RustWorkspace::cargo(const std::string& verb) const {
  if (find_program("cargo").empty()) {
    throw Error("no cargo in PATH; Holm's ./dev build installs Rust, and so does rustup");
  }
  const char* flags = std::getenv("HOLM_RUSTFLAGS");
  const std::vector<std::string> words =
      absl::StrSplit(flags != nullptr ? flags : "", ' ', absl::SkipEmpty());
  return {.command = {"cargo", verb, "--release", "--color=never", "--config",
                      folder_ / "config.toml", "--target-dir", target_},
          .directory = folder_,
          .environment = {"CARGO_ENCODED_RUSTFLAGS=" + absl::StrJoin(words, "\x1f"),
                          "CARGO_INCREMENTAL=0", "CARGO_TERM_VERBOSE=false"}};
}

std::string RustWorkspace::run(Launch cargo, Toolchain& toolchain) {
  cargo.command.insert(cargo.command.end(), {"--quiet", "--offline"});
  try {
    return toolchain.run(cargo);
  } catch (const Error& error) {
    const std::string output = error.what();
    if (!absl::StrContains(output, "--offline") && !absl::StrContains(output, "offline mode"))
      throw;
  }
  cargo.command.pop_back();
  return toolchain.run(cargo);
}

void RustWorkspace::forget_backdated(Toolchain& toolchain) const {
  const fs::path stamp = folder_ / "sources";
  const std::optional<std::string> before = read_file(stamp);
  std::error_code ignored;
  const fs::file_time_type built = fs::last_write_time(stamp, ignored);

  Launch clean = cargo("clean");
  const std::size_t words = clean.command.size();
  std::string now;
  for (const Crate& crate : crates_) {
    bool is_backdated = false;
    for (const fs::path& file : rust_sources(package_files(crate.folder))) {
      const fs::path path = crate.folder / file;
      const std::string line = Digest().add(path.string()).add_file(path).hex() + "\n";
      now += line;
      is_backdated |= !before || (!absl::StrContains(*before, line) &&
                                  fs::last_write_time(path, ignored) <= built);
    }
    const bool is_used =
        &crate == &package() || std::ranges::any_of(crates_, [&](const Crate& user) {
          return std::ranges::count(user.dependencies, crate.name) > 0;
        });
    if (is_backdated && is_used) clean.command.push_back("--package=" + crate.spec());
  }
  if (clean.command.size() > words) run(clean, toolchain);
  fs::remove(stamp);
  write_file(stamp, now);
}

void RustWorkspace::introduce_to_editors() const {
  const fs::path file = package().folder / ".cargo/config.toml";
  if (read_file(file).value_or(kGenerated).starts_with(kGenerated)) write_file(file, patches_);
}

}  // namespace holm::tools
