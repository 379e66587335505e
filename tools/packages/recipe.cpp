#include "tools/packages/recipe.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <future>

#include "tools/game/json_text.hpp"
#include "tools/os/error.hpp"
#include "tools/packages/cmake_build.hpp"
#include "tools/packages/folders.hpp"

namespace holm::tools {
namespace {

void append(std::vector<std::string>& command, const std::vector<std::string>& words) {
  command.insert(command.end(), words.begin(), words.end());
}

std::vector<std::string> include_folders(const BuildSite& site, const Installation& holm) {
  std::vector<std::string> folders{site.bindings};
  folders.insert(folders.end(), holm.sdk_includes.begin(), holm.sdk_includes.end());
  return folders;
}

BuildLog compile_sources(const Manifest& manifest, const std::vector<CompileCommand>& commands,
                         const BuildSite& site, Toolchain& toolchain) {
  if (find_program(toolchain.compiler()[0]).empty()) {
    throw Error(absl::StrCat("no C++ compiler ", quote(toolchain.compiler()[0]),
                             "; install g++, or set CXX to another"));
  }
  const Installation& holm = toolchain.holm();
  std::vector<std::string> link = toolchain.compiler();
  append(link, toolchain.compile_flags());

  std::vector<std::string> objects;
  std::vector<std::future<std::string>> steps;
  for (const CompileCommand& command : commands) {
    const std::string& object =
        objects.emplace_back(site.scratch / absl::StrCat(steps.size(), ".o"));
    Launch step{.command = command.arguments, .directory = command.directory};
    append(step.command, {"-MMD", "-MT", "object", "-MF", object + ".d", "-o", object});
    steps.push_back(std::async(std::launch::async, &Toolchain::run, &toolchain, std::move(step)));
  }

  BuildLog log;
  std::vector<std::string> warnings;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    warnings.push_back(steps[i].get());
    const std::optional<std::string> rule = read_file(objects[i] + ".d");
    if (!rule) throw os_error("the compiler left no list of the headers that it read");
    for (const std::string& input : read_depfile(*rule)) log.inputs.insert(input);
  }
  append(link, objects);
  append(link, {holm.sdk_library, "-Xlinker", "-rpath", "-Xlinker", holm.sdk_library.parent_path(),
                "-o", site.output / manifest.name});
  append(link, toolchain.link_flags());
  warnings.push_back(toolchain.run({.command = link, .directory = site.base}));
  std::erase(warnings, "");
  log.warnings = absl::StrJoin(warnings, "\n");
  return log;
}

}  // namespace

Recipe::Recipe(const Manifest& manifest)
    : manifest_(manifest), files_(package_files(manifest.folder)) {
  const auto has = [&](const char* name) { return std::ranges::count(files_, name) > 0; };
  std::ranges::copy_if(files_, std::back_inserter(sources_), [](const fs::path& file) {
    return file.extension() == ".cpp" && *file.begin() != "tests";
  });
  if (!manifest.build.empty()) {
    method_ = Method::kCommand;
  } else if (has("CMakeLists.txt")) {
    method_ = Method::kCMake;
  } else if (!sources_.empty()) {
    method_ = Method::kSources;
  }
  if (has_code()) return;
  for (const fs::path& file : files_) {
    if (file == "Cargo.toml" || file == "plugin.py" || file.extension() == ".cc" ||
        file.extension() == ".cxx") {
      throw Error(absl::StrCat(manifest.place.text(), ": no rule to build ", file.string(),
                               "; write *.cpp files, or set build = [...] and run = [...]"));
    }
  }
}

void Recipe::describe(Digest& digest) const {
  digest.add(manifest_.name);
  for (const auto* command : {&manifest_.build, &manifest_.run}) {
    digest.add(std::to_string(command->size()));
    for (const std::string& word : *command) {
      digest.add(word);
      // A program that is made elsewhere may come to declare other types.
      std::error_code ignored;
      if (word.starts_with('/') && fs::is_regular_file(word, ignored)) digest.add_file(word);
    }
  }
  const bool all_count = copies_files() || method_ == Method::kCMake;
  for (const fs::path& file : all_count ? files_ : sources_) {
    const fs::path path = manifest_.folder / file;
    std::error_code ignored;
    const bool executable =
        (fs::status(path, ignored).permissions() & fs::perms::owner_exec) != fs::perms::none;
    digest.add(file.string()).add(executable ? "x" : "").add_file(path);
  }
}

BuildLog Recipe::build(const BuildSite& site, Toolchain& toolchain) const {
  if (copies_files()) {
    for (const fs::path& file : files_) {
      fs::create_directories((site.output / file).parent_path());
      fs::copy_file(manifest_.folder / file, site.output / file);
    }
  }
  if (method_ == Method::kSources)
    return compile_sources(manifest_, compile_commands(site, toolchain), site, toolchain);
  if (method_ == Method::kCMake) return build_with_cmake(manifest_, site, toolchain);
  if (method_ == Method::kCommand) {
    const Installation& holm = toolchain.holm();
    toolchain.run(
        {.command = manifest_.build,
         .directory = site.output,
         .environment = {"HOLM_INCLUDE_PATH=" + absl::StrJoin(include_folders(site, holm), ":"),
                         "HOLM_SDK_LIBRARY=" + holm.sdk_library.string()}});
  }
  return {};
}

// The compiler runs in the site's base, so that its messages name files as Holm's do.
std::vector<CompileCommand> Recipe::compile_commands(const BuildSite& site,
                                                     const Toolchain& toolchain) const {
  std::vector<CompileCommand> commands;
  if (method_ != Method::kSources) return commands;
  const fs::path folder = shorten(manifest_.folder, site.base);
  std::vector<std::string> compile = toolchain.compiler();
  append(compile, toolchain.compile_flags());
  for (const std::string& path : include_folders(site, toolchain.holm()))
    append(compile, {"-I", path});
  append(compile, {"-iquote", folder});
  commands.reserve(sources_.size());
  for (const fs::path& source : sources_) {
    commands.push_back({site.base, manifest_.folder / source, compile});
    append(commands.back().arguments, {"-c", folder / source});
  }
  return commands;
}

std::string compilation_database(const std::vector<CompileCommand>& commands) {
  const auto add_entry = [](std::string* out, const CompileCommand& command) {
    const auto add_word = [](std::string* list, const std::string& word) {
      append_json_string(*list, word);
    };
    absl::StrAppend(out, "\n  {\"directory\": ", json_string(command.directory.string()),
                    ", \"file\": ", json_string(command.file.string()), ", \"arguments\": [",
                    absl::StrJoin(command.arguments, ", ", add_word), "]}");
  };
  return absl::StrCat("[", absl::StrJoin(commands, ",", add_entry), "\n]\n");
}

std::vector<std::string> read_depfile(const std::string& text) {
  std::vector<std::string> words(1);
  for (std::size_t at = text.find(':') + 1; at < text.size(); ++at) {
    const char letter = text[at];
    const char next = text[at + 1];
    if ((letter == '\\' && (next == ' ' || next == '#')) || (letter == '$' && next == '$')) {
      words.back() += text[++at];
    } else if (letter == ' ' || letter == '\n' || (letter == '\\' && next == '\n')) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace holm::tools
