#include "tools/building/rust/rust_workspace.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <holm/polling/file_stamp.hpp>
#include <set>

#include "tools/game/text/settings.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"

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

Crate::Crate(fs::path its_folder, const BuildJob& job) : folder(std::move(its_folder)) {
  ErrorList errors;
  const std::optional<Setting> top = Setting::read(folder / kCargoManifest, job.base, errors);
  errors.raise();
  const Setting* package = top->find("package");
  const Setting* given = package == nullptr ? nullptr : package->find("name");
  if (given == nullptr) {
    throw Error(top->place().text() + ": this crate has no name; give it one under [package]");
  }
  name = given->word().value_or(LocatedText()).text;
  if (const Setting* table = top->find("dependencies")) {
    for (const Setting& one : table->members()) {
      const Setting* renamed = one.is_table() ? one.find("package") : nullptr;
      dependencies.push_back(renamed != nullptr ? renamed->word().value_or(LocatedText()).text
                                                : one.key());
    }
  }
  has_dev_dependencies = top->find("dev-dependencies") != nullptr;
  errors.raise();
}

std::string Crate::spec() const {
  const std::string path = absl::StrReplaceAll(
      folder.string(), {{"%", "%25"}, {"#", "%23"}, {"?", "%3F"}, {"\\", "%5C"}});
  return StrCat("file://", path, "#", name);
}

RustWorkspace::RustWorkspace(const Manifest& manifest, const BuildJob& job,
                             const Installation& holm)
    : base_(job.base), folder_(job.workspace / "cargo"), target_(job.cache / "cargo") {
  crates_.emplace_back(manifest.folder, job);
  if (has_crate(manifest.folder / kExports)) crates_.emplace_back(manifest.folder / kExports, job);
  patches_ = StrCat(kGenerated, "[patch.crates-io]\n",
                    path_entry("holm", holm.source / "bridges/rust/holm"),
                    path_entry("deps", job.bindings / "deps"));
  std::string exporters;
  for (const Dependency& dependency : job.dependencies) {
    if (!has_crate(dependency.exports)) continue;
    const Crate& exported = crates_.emplace_back(dependency.exports, job);
    patches_ += path_entry(exported.name, exported.folder);
    // Without a plugin of its own, what the crate declares is its dependent's.
    if (dependency.declarations != nullptr) {
      StrAppend(&exporters, exported.name, "=", dependency.name, ",");
    }
  }
  StrAppend(&patches_, "\n[env]\nHOLM_EXPORTERS = { force = true, value = ", json_string(exporters),
            " }\n");
  // For a build script that links a library of libs/.
  StrAppend(&patches_, "HOLM_ARCHIVES = { force = true, value = ",
            json_string(holm.sdk_library.parent_path().string()), " }\n");

  write_file(folder_ / kCargoManifest,
             StrCat(kGenerated,
                    "[package]\nname = \"holm-workspace\"\nedition = \"2024\"\n\n"
                    "[lib]\npath = \"lib.rs\"\n\n[workspace]\n\n[dependencies]\n",
                    path_entry(package().name, package().folder)));
  write_file(folder_ / "lib.rs", "");
  write_file(folder_ / "config.toml", patches_ + profile(job.sanitized || job.itself != nullptr));
  seed_lock_file(holm);
}

// Cargo keeps what it can of the versions in a lock file. One that an editor has left in a package
// with no crates of its own choice would only have all of Holm's compiled once more.
void RustWorkspace::seed_lock_file(const Installation& holm) const {
  const bool has_a_choice = std::ranges::any_of(package().dependencies, [](const std::string& one) {
    return one != "holm" && one != "deps";
  });
  const bool has_own = has_a_choice && fs::exists(package().folder / kCargoLock);
  const std::string seed =
      read_file((has_own ? package().folder : holm.source) / kCargoLock).value_or("");
  if (read_file(folder_ / "seed.lock") == seed) return;
  write_file(folder_ / kCargoLock, seed);
  write_file(folder_ / "seed.lock", seed);
}

// Its first part comes to the same as the profile in Holm's own Cargo.toml. It spells out Cargo's
// defaults too, since it overrides the user's configuration only where it speaks.
std::string RustWorkspace::profile(bool checked) const {
  std::string text =
      "\n[profile.release]\nopt-level = 2\npanic = \"unwind\"\nlto = false\n"
      "debug = false\nstrip = \"debuginfo\"\ndebug-assertions = false\noverflow-checks = false\n";
  for (const Crate& crate : crates_) {
    StrAppend(&text, "\n[profile.release.package.", json_string(crate.spec()),
              "]\ndebug = true\nstrip = false\nsplit-debuginfo = \"off\"\n",
              checked ? "opt-level = 0\ndebug-assertions = true\noverflow-checks = true\n"
                      : "opt-level = 3\n");
  }
  // What must be fast there is inlined into its user.
  return text + "\n[profile.release.package.deps]\nopt-level = 0\n";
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

CargoReport RustWorkspace::run(Launch cargo, Toolchain& toolchain) const {
  cargo.command.insert(cargo.command.end(), {kCargoReportFlag, "--quiet", "--offline"});
  while (true) {
    try {
      return {toolchain.run(cargo), base_};
    } catch (const Error& error) {
      const std::string words = CargoReport(error.what(), base_).words;
      const bool needs_network =
          absl::StrContains(words, "--offline") || absl::StrContains(words, "offline mode");
      if (!needs_network || cargo.command.back() != "--offline") throw Error(words);
      cargo.command.pop_back();
    }
  }
}

// Cargo goes by time stamps, and so misses a file that an older one has replaced, or a whole game
// that has taken the path of another.
CargoReport RustWorkspace::compile(const Launch& cargo, Toolchain& toolchain) const {
  const fs::path record = folder_ / ("sources-of-" + cargo.command[1]);
  const std::string lines = read_file(record).value_or("");
  const std::set<std::string> before = absl::StrSplit(lines, '\n');
  std::error_code ignored;
  const fs::file_time_type built =
      lines.empty() ? fs::file_time_type::max() : fs::last_write_time(record, ignored);

  std::string now;
  std::set<fs::path> backdated;
  for (const Crate& crate : crates_) {
    for (const fs::path& file : package_files(crate.folder)) {
      const std::string line =
          polling::FileStamp::of(crate.folder / file).value_or(polling::FileStamp()).text();
      StrAppend(&now, line, "\n");
      if (!before.contains(line) && fs::last_write_time(crate.folder / file, ignored) <= built) {
        backdated.insert(crate.folder / kCargoManifest);
      }
    }
  }

  CargoReport report = run(cargo, toolchain);
  bool is_doubtful = false;
  for (const Artefact& artefact : report.artefacts) {
    if (!artefact.was_fresh || !backdated.contains(artefact.manifest)) continue;
    artefact.discard();
    is_doubtful = true;
  }
  if (is_doubtful) report = run(cargo, toolchain);
  fs::remove(record);
  write_file(record, now);
  return report;
}

void RustWorkspace::write_editor_config() const {
  const fs::path file = package().folder / ".cargo/config.toml";
  if (read_file(file).value_or(kGenerated).starts_with(kGenerated)) write_file(file, patches_);
}

}  // namespace holm::tools
