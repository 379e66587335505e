// Packages of *.cpp files, which Holm itself compiles.
#include <algorithm>

#include "tools/building/cpp/cpp_objects.hpp"
#include "tools/building/cpp/cpp_recipes.hpp"

namespace holm::tools {
namespace {

void append(std::vector<std::string>& command, const std::vector<std::string>& words) {
  command.insert(command.end(), words.begin(), words.end());
}

// The *.cpp files in kExports or kTests, or with no `part` those outside both.
std::vector<fs::path> sources_of(const PackageFolder& package, const fs::path& part = {}) {
  std::vector<fs::path> sources;
  std::ranges::copy_if(package.files, std::back_inserter(sources), [&](const fs::path& file) {
    const fs::path top = *file.begin();
    return file.extension() == ".cpp" &&
           (part.empty() ? top != kExports && top != kTests : top == part);
  });
  return sources;
}

class SourcesRecipe : public CppSdkRecipe {
 public:
  SourcesRecipe(const PackageFolder& package, std::vector<fs::path> sources)
      : CppSdkRecipe(package), sources_(std::move(sources)) {}

  void describe(Digest& key, const BuildJob& job, const Toolchain& toolchain) const override {
    CppSdkRecipe::describe(key, job, toolchain);
    describe_files(key, manifest().folder, sources_);
  }

  BuildLog build(const BuildJob& job, Toolchain& toolchain) const override {
    return make_program(sources_, {}, job, toolchain);
  }

  // The plugin stays a process of its own, so its sources are not part of the tests.
  std::optional<Launch> build_tests(const BuildJob& job, Toolchain& toolchain) const override {
    const std::vector<fs::path> sources = sources_of(package(), kTests);
    if (sources.empty()) return std::nullopt;
    make_program(sources, {"-lgtest_main", "-lgtest"}, job, toolchain);
    return Launch{.command = {job.output / manifest().name}};
  }

  [[nodiscard]] std::vector<CompileCommand> compile_commands(
      const BuildJob& job, const Toolchain& toolchain) const override {
    std::vector<fs::path> sources = sources_;
    std::ranges::copy(sources_of(package(), kTests), std::back_inserter(sources));
    return commands_for(sources, job, toolchain);
  }

 protected:
  [[nodiscard]] const std::vector<fs::path>& sources() const { return sources_; }

  // The compiler runs in the job's base, so that its messages name files as Holm's do.
  [[nodiscard]] std::vector<CompileCommand> commands_for(const std::vector<fs::path>& sources,
                                                         const BuildJob& job,
                                                         const Toolchain& toolchain) const {
    const fs::path folder = shorten(manifest().folder, job.base);
    std::vector<std::string> compile = toolchain.compiler();
    append(compile, compile_flags(job, toolchain));
    for (const fs::path& path : include_folders(job, toolchain.holm())) {
      append(compile, {"-I", path.filename() == kExports ? shorten(path, job.base) : path});
    }
    append(compile, {"-iquote", folder});
    std::vector<CompileCommand> commands;
    commands.reserve(sources.size());
    for (const fs::path& source : sources) {
      commands.push_back({job.base, manifest().folder / source, compile});
      append(commands.back().arguments, {"-c", folder / source});
    }
    return commands;
  }

 private:
  BuildLog make_program(const std::vector<fs::path>& sources,
                        const std::vector<std::string>& libraries, const BuildJob& job,
                        Toolchain& toolchain) const {
    const fs::path& sdk = toolchain.holm().sdk_library;
    BuildLog log;
    std::vector<std::string> link = toolchain.compiler();
    append(link, compile_flags(job, toolchain));
    append(link, compile_objects(commands_for(sources, job, toolchain), job, toolchain, log));
    link.insert(link.end(), job.libraries.begin(), job.libraries.end());
    append(link, libraries);
    append(link, {sdk, "-Xlinker", "-rpath", "-Xlinker", sdk.parent_path(), "-o",
                  job.output / manifest().name});
    append(link, toolchain.link_flags());
    log.warn(toolchain.run({.command = link, .directory = job.base}));
    return log;
  }

  std::vector<fs::path> sources_;
};

class LibraryRecipe : public SourcesRecipe {
 public:
  using SourcesRecipe::SourcesRecipe;

  BuildLog build(const BuildJob& job, Toolchain& toolchain) const override {
    BuildLog log;
    std::vector<std::string> archive{"ar", "rcsD", job.output / kLibraryName};
    append(archive, compile_objects(compile_commands(job, toolchain), job, toolchain, log));
    toolchain.run({.command = archive});
    return log;
  }

  [[nodiscard]] std::vector<CompileCommand> compile_commands(
      const BuildJob& job, const Toolchain& toolchain) const override {
    return commands_for(sources(), job, toolchain);
  }
};

}  // namespace

std::unique_ptr<Recipe> cpp_recipe(const PackageFolder& package) {
  std::vector<fs::path> sources = sources_of(package);
  return sources.empty() ? nullptr : std::make_unique<SourcesRecipe>(package, std::move(sources));
}

std::unique_ptr<Recipe> cpp_library_recipe(const PackageFolder& package) {
  std::vector<fs::path> sources = sources_of(package, kExports);
  return sources.empty() ? nullptr : std::make_unique<LibraryRecipe>(package, std::move(sources));
}

}  // namespace holm::tools
