#include "tools/building/cpp/cpp_objects.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <future>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

struct Object {
  fs::path file;
  std::vector<std::string> inputs;
  std::string warnings;
};

// The headers that merely exist count too, for __has_include.
std::string stamp_of(const CompileCommand& command, const std::vector<std::string>& inputs,
                     const BuildJob& job, const Toolchain& toolchain) {
  Digest stamp = toolchain.identity();
  for (const std::string& word : command.arguments) stamp.add(word);
  for (const Dependency& dependency : job.dependencies) {
    stamp.add(dependency.declarations != nullptr ? dependency.name : "");
  }
  for (const std::string& input : inputs) stamp.add(input).add_file(job.base / input);
  return stamp.hex();
}

Object compile(const CompileCommand& command, const BuildJob& job, Toolchain& toolchain) {
  const std::string name = Digest().add(shorten(command.file, job.base).string()).hex();
  const std::string kept = job.workspace / "objects" / name;
  Object object{.file = kept + ".o", .inputs = read_depfile(read_file(kept + ".d").value_or(""))};
  if (read_file(kept + ".stamp") == stamp_of(command, object.inputs, job, toolchain)) {
    return object;
  }

  const fs::file_time_type started = fs::file_time_type::clock::now();
  const std::string made = job.scratch / name;
  Launch step{.command = command.arguments, .directory = command.directory};
  step.command.insert(step.command.end(),
                      {"-MMD", "-MT", "object", "-MF", made + ".d", "-o", made + ".o"});
  object.warnings = toolchain.run(step);
  const std::optional<std::string> rule = read_file(made + ".d");
  if (!rule) throw os_error("the compiler left no list of the headers that it read");
  object.inputs = read_depfile(*rule);

  fs::remove(kept + ".stamp");
  write_file(kept + ".d", *rule);
  fs::rename(made + ".o", object.file);
  const std::string stamp = stamp_of(command, object.inputs, job, toolchain);
  const auto is_newer = [&](const std::string& input) {
    return has_changed_since(job.base / input, started);
  };
  if (std::ranges::none_of(object.inputs, is_newer)) write_file(kept + ".stamp", stamp);
  return object;
}

}  // namespace

std::vector<std::string> compile_objects(const std::vector<CompileCommand>& commands,
                                         const BuildJob& job, Toolchain& toolchain, BuildLog& log) {
  if (find_program(toolchain.compiler()[0]).empty()) {
    throw Error(absl::StrCat("no C++ compiler ", quote(toolchain.compiler()[0]),
                             "; install g++, or set CXX to another"));
  }
  std::vector<std::future<Object>> steps;
  steps.reserve(commands.size());
  for (const CompileCommand& command : commands) {
    steps.push_back(
        std::async(std::launch::async, [&] { return compile(command, job, toolchain); }));
  }
  std::vector<std::string> files;
  files.reserve(steps.size());
  for (std::future<Object>& step : steps) {
    const Object object = step.get();
    files.push_back(object.file);
    log.inputs.insert(object.inputs.begin(), object.inputs.end());
    log.warn(object.warnings);
  }
  return files;
}

}  // namespace holm::tools
