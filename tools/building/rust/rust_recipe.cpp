#include "tools/building/rust/rust_recipe.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "tools/bindings/rust_crate.hpp"
#include "tools/building/rust/rust_workspace.hpp"
#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

using absl::StrCat;

// Those of a crate's files that Cargo is known to read.
std::vector<fs::path> rust_sources(std::vector<fs::path> files) {
  std::erase_if(files, [](const fs::path& file) {
    return file.extension() != ".rs" && file.filename() != kCargoManifest && file != kCargoLock;
  });
  return files;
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

  [[nodiscard]] GeneratedFiles bindings(const BuildJob& job) const override {
    std::map<std::string, const v1::Declarations*> packages;
    for (const Dependency& one : job.dependencies) packages[one.name] = one.declarations;
    if (job.itself != nullptr) packages[manifest().name] = job.itself;
    return {{"deps/Cargo.toml",
             "[package]\nname = \"deps\"\nversion = \"0.0.0\"\nedition = \"2024\"\n\n"
             "[lib]\npath = \"lib.rs\"\n\n[dependencies]\nholm = \"*\"\n"},
            {"deps/lib.rs", rust_crate(packages)}};
  }

  // The compiler does not count, since a program needs nothing of it once it is built.
  void describe(Digest& key, const BuildJob& job, const Toolchain& toolchain) const override {
    std::vector<fs::path> own = rust_sources(package().files);
    std::erase_if(own, [](const fs::path& file) { return *file.begin() == kTests; });
    describe_files(key, manifest().folder, own);
    const fs::path& holm = toolchain.holm().source;
    std::vector<fs::path> folders{holm / "bridges/rust"};
    for (const Dependency& dependency : job.dependencies) {
      if (!dependency.exports.empty()) folders.push_back(dependency.exports);
    }
    for (const fs::path& folder : folders) {
      describe_files(key, folder, rust_sources(package_files(folder)));
    }
    describe_files(key, holm / "proto/holm/v1", package_files(holm / "proto/holm/v1"));
    const char* flags = std::getenv("HOLM_RUSTFLAGS");
    key.add_file(holm / kCargoLock).add(flags != nullptr ? flags : "");
  }

  BuildLog build(const BuildJob& job, Toolchain& toolchain) const override {
    const RustWorkspace workspace(manifest(), job, toolchain.holm());
    const fs::path place = shorten(manifest().folder, job.base);
    // An installed Holm's own packages are not to be written to.
    const bool is_shipped = manifest().folder.parent_path() == toolchain.holm().shipped_packages;
    if (place.is_relative() && *place.begin() != "build" && !job.sanitized && !is_shipped) {
      workspace.write_editor_config();
    }
    Launch cargo = workspace.cargo("build");
    cargo.command.insert(cargo.command.end(),
                         {"--package=" + workspace.package().spec(), "--bins"});

    const Descriptor lock = lock_target(workspace);
    const CargoReport report = [&] {
      try {
        return workspace.compile(cargo, toolchain);
      } catch (const Error& error) {
        throw Error(error.what() + advice(workspace, place));
      }
    }();
    const Artefact& plugin = choose_program(report, workspace, place);
    const fs::path& program = plugin.program;
    fs::copy_file(program, job.output / manifest().name);
    // Or the target folder would grow by a program for each game that there has ever been.
    plugin.discard();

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

  std::optional<Launch> build_tests(const BuildJob& job, Toolchain& toolchain) const override {
    const auto has_tests = [&](const fs::path& file) {
      return absl::StrContains(read_file(manifest().folder / file).value_or(""), "test]");
    };
    if (std::ranges::none_of(rust_sources(package().files), has_tests)) return std::nullopt;

    const RustWorkspace workspace(manifest(), job, toolchain.holm());
    Launch tests = workspace.cargo("test");
    if (workspace.package().has_dev_dependencies) {
      // Cargo reads those only for a workspace's members, and then keeps a lock file there.
      fs::copy_file(toolchain.holm().source / kCargoLock, manifest().folder / kCargoLock,
                    fs::copy_options::skip_existing);
      tests.command.push_back("--manifest-path=" + (manifest().folder / kCargoManifest).string());
    } else {
      tests.command.push_back("--package=" + workspace.package().spec());
    }
    Launch compile = tests;
    compile.command.emplace_back("--no-run");
    const Descriptor lock = lock_target(workspace);
    workspace.compile(compile, toolchain);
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

  static const Artefact& choose_program(const CargoReport& report, const RustWorkspace& workspace,
                                        const fs::path& place) {
    const std::string& name = workspace.package().name;
    const auto is_program = [](const Artefact& one) { return !one.program.empty(); };
    const bool is_alone = std::ranges::count_if(report.artefacts, is_program) == 1;
    for (const Artefact& one : report.artefacts) {
      if (is_program(one) && (is_alone || one.program.filename() == name)) return one;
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
