#include "tools/packages/rust_recipe.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "tools/bindings/rust_crate.hpp"
#include "tools/game/json_file.hpp"
#include "tools/os/error.hpp"
#include "tools/packages/folders.hpp"
#include "tools/packages/rust_workspace.hpp"

namespace holm::tools {
namespace {

using absl::StrCat;

struct CargoReport {
  std::vector<fs::path> programs;
  std::string words;  ///< For the user.
};

// Cargo's messages to Holm are lines of JSON, among the compiler's to the user.
CargoReport read_report(const std::string& output, const fs::path& base) {
  CargoReport report;
  for (const absl::string_view line : absl::StrSplit(output, '\n')) {
    if (!absl::StartsWith(line, R"({"reason":)")) {
      absl::StrAppend(&report.words, line, "\n");
      continue;
    }
    Mistakes ignored;
    const auto message = JsonFile::parse({.text = std::string(line)}, ignored);
    if (message && message->root()["executable"].isString()) {
      report.programs.emplace_back(message->root()["executable"].asString());
    }
  }
  report.words.erase(report.words.find_last_not_of('\n') + 1);  // npos + 1 is 0.
  absl::StrReplaceAll({{base.string() + "/", ""}}, &report.words);
  return report;
}

// Cargo's own lock ends before Holm has copied the program, which a crate of the same name in
// another game could then replace.
Descriptor lock_target(const RustWorkspace& workspace) {
  fs::create_directories(workspace.target());
  const fs::path path = workspace.target() / "turn.lock";
  Descriptor lock = Descriptor::open(path, O_RDWR | O_CREAT);
  if (!lock) throw os_error("cannot open " + path.string());
  lock.lock(LOCK_EX);
  return lock;
}

class RustRecipe : public Recipe {
 public:
  explicit RustRecipe(const PackageFolder& package) : Recipe(package) {}

  [[nodiscard]] GeneratedFiles bindings(const BuildSite& site) const override {
    std::map<std::string, const v1::Declarations*> packages;
    for (const Dependency& one : site.dependencies) packages[one.name] = one.declarations;
    if (site.itself != nullptr) packages[manifest().name] = site.itself;
    return {{"deps/Cargo.toml",
             "[package]\nname = \"deps\"\nversion = \"0.0.0\"\nedition = \"2024\"\n\n"
             "[lib]\npath = \"lib.rs\"\n\n[dependencies]\nholm = \"*\"\n"},
            {"deps/lib.rs", rust_crate(packages)}};
  }

  // The compiler does not count, since a program needs nothing of it once it is built.
  void describe(Digest& key, const BuildSite& site, const Toolchain& toolchain) const override {
    std::vector<fs::path> own = rust_sources(package().files);
    std::erase_if(own, [](const fs::path& file) { return *file.begin() == kTests; });
    describe_files(key, manifest().folder, own);
    const fs::path& holm = toolchain.holm().source;
    std::vector<fs::path> folders{holm / "bridges/rust"};
    for (const Dependency& dependency : site.dependencies) {
      if (!dependency.exports.empty()) folders.push_back(dependency.exports);
    }
    for (const fs::path& folder : folders) {
      describe_files(key, folder, rust_sources(package_files(folder)));
    }
    describe_files(key, holm / "proto/holm/v1", package_files(holm / "proto/holm/v1"));
    const char* flags = std::getenv("HOLM_RUSTFLAGS");
    key.add_file(holm / kCargoLock).add(flags != nullptr ? flags : "");
  }

  BuildLog build(const BuildSite& site, Toolchain& toolchain) const override {
    const RustWorkspace workspace(manifest(), site, toolchain.holm());
    const fs::path place = shorten(manifest().folder, site.base);
    if (place.is_relative() && *place.begin() != "build" && !site.sanitized) {
      workspace.introduce_to_editors();
    }
    Launch cargo = workspace.cargo("build");
    cargo.command.insert(cargo.command.end(), {"--package=" + workspace.package().spec(), "--bins",
                                               "--message-format=json-render-diagnostics"});

    const Descriptor lock = lock_target(workspace);
    CargoReport report;
    try {
      workspace.forget_backdated(toolchain);
      report = read_report(RustWorkspace::run(cargo, toolchain), site.base);
    } catch (const Error& error) {
      throw Error(read_report(error.what(), site.base).words + advice(workspace, place));
    }
    const fs::path program = choose_program(report.programs, workspace, place);
    fs::copy_file(program, site.output / manifest().name);

    BuildLog log{.warnings = report.words};
    // Such as the files of include_str!, and the crates that it has by path.
    for (const fs::path input : read_depfile(read_file(program.string() + ".d").value_or(""))) {
      const auto is_in = [&](const fs::path& folder) { return shorten(input, folder) != input; };
      if (fs::is_regular_file(input) && !is_in(workspace.target()) &&
          !is_in(toolchain.holm().source / "bridges/rust")) {
        log.inputs.insert(input.lexically_normal());
      }
    }
    return log;
  }

  std::optional<Launch> build_tests(const BuildSite& site, Toolchain& toolchain) const override {
    const auto has_tests = [&](const fs::path& file) {
      return absl::StrContains(read_file(manifest().folder / file).value_or(""), "test]");
    };
    if (std::ranges::none_of(rust_sources(package().files), has_tests)) return std::nullopt;

    const RustWorkspace workspace(manifest(), site, toolchain.holm());
    Launch tests = workspace.cargo("test");
    // Cargo reads those only for a workspace's members, and then keeps a Cargo.lock there.
    tests.command.push_back(workspace.package().has_dev_dependencies
                                ? "--manifest-path=" + (manifest().folder / kCargoManifest).string()
                                : "--package=" + workspace.package().spec());
    Launch compile = tests;
    compile.command.emplace_back("--no-run");
    const Descriptor lock = lock_target(workspace);
    try {
      workspace.forget_backdated(toolchain);
      RustWorkspace::run(compile, toolchain);
    } catch (const Error& error) {
      throw Error(read_report(error.what(), site.base).words);
    }
    tests.command.insert(tests.command.end(), {"--quiet", "--offline"});
    return tests;
  }

 private:
  // The compiler would advise `cargo add`, which fetches a stranger's crate of that name.
  [[nodiscard]] std::string advice(const RustWorkspace& workspace, const fs::path& place) const {
    const auto lacks = [&](const char* crate) {
      return std::ranges::count(workspace.package().dependencies, crate) == 0;
    };
    if (!lacks("holm") && !(lacks("deps") && !manifest().deps.empty())) return "";
    return StrCat("\n", (place / kCargoManifest).string(),
                  R"(: Holm supplies two crates; list them under [dependencies] as holm = "0.1" )"
                  R"(and deps = "0.0.0")");
  }

  static fs::path choose_program(const std::vector<fs::path>& programs,
                                 const RustWorkspace& workspace, const fs::path& place) {
    const std::string& name = workspace.package().name;
    for (const fs::path& program : programs) {
      if (programs.size() == 1 || program.filename() == name) return program;
    }
    throw Error(StrCat((place / kCargoManifest).string(), ": the crate has no program called ",
                       quote(name), "; write src/main.rs, and end it with holm::main!();"));
  }
};

}  // namespace

std::unique_ptr<Recipe> rust_recipe(const PackageFolder& package) {
  return package.has(kCargoManifest) ? std::make_unique<RustRecipe>(package) : nullptr;
}

}  // namespace holm::tools
