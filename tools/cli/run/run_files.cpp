#include "tools/cli/run/run_files.hpp"

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <vector>

#include "holm/user_path.hpp"
#include "holm/v1/game.pb.h"
#include "tools/game/input/input_script.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

constexpr std::string_view kRecordingMagic = "HOLMRECO";

struct Flag {
  std::string name;
  const std::optional<fs::path>& path;
};

void refuse_clashes(const RunOptions& options) {
  const std::vector<Flag> outputs{
      {"--dump", options.dump}, {"--report", options.report}, {"--screenshot", options.screenshot},
      {"--save", options.save}, {"--record", options.record}, {"--trace", options.trace}};
  std::vector<Flag> earlier{{"--load", options.load}, {"--input", options.input}};
  earlier.reserve(earlier.size() + outputs.size());
  for (const Flag& output : outputs) {
    if (!output.path || (output.name == "--save" && is_user_path(output.path->native()))) continue;
    const OutputFile file(*output.path);
    for (const Flag& other : earlier) {
      // A save is read whole at the start, and replaced whole.
      if (other.name == "--load" && output.name == "--save") continue;
      if (other.path && file.replaces(*other.path)) {
        throw UsageError(absl::StrCat(other.name, " and ", output.name,
                                      " name the same file; give each its own"));
      }
    }
    earlier.push_back(output);
  }
}

std::string absolute(const std::optional<fs::path>& path) { return path ? kernel_path(*path) : ""; }

}  // namespace

std::string kernel_path(const fs::path& path) {
  std::string text = is_user_path(path.native()) ? path : fs::absolute(path);
  if (!is_utf8(text)) throw Error(quote(text) + " is not UTF-8; choose another name");
  return text;
}

RunFiles::RunFiles(const RunOptions& options) : options_(options) {
  // As every other save does. If it fails, the next line tells why.
  if (std::error_code ignored; options.save && !is_user_path(options.save->native()))
    fs::create_directories(options.save->parent_path(), ignored);
  refuse_clashes(options);
  if (options.dump) dump.emplace(*options.dump);
  if (options.report) report.emplace(*options.report);
  if (options.screenshot) screenshot.emplace(*options.screenshot);
  if (options.load && !is_user_path(options.load->native()) &&
      ::access(options.load->c_str(), R_OK) != 0) {
    throw os_error("cannot read " + options.load->string());
  }
  if (options.input) read_input(*options.input);
}

// It is opened only once, since it may be a pipe.
void RunFiles::read_input(const fs::path& path) {
  const bool is_stream = path == "-";
  const std::string name = is_stream ? "standard input" : path.string();
  std::optional<std::string> bytes = is_stream
                                         ? Descriptor(::dup(STDIN_FILENO)).read(kLargestInputScript)
                                         : read_file(path, kLargestInputScript);
  if (!bytes) throw os_error("cannot read " + name);
  replays_ = bytes->starts_with(kRecordingMagic);
  if (replays_) {
    if (!is_stream && fs::is_regular_file(path)) return;
    throw Error(name + ": a recording cannot come through a pipe; give --input its file");
  }
  if (bytes->starts_with(kRecordingMagic.substr(0, 4)) || bytes->size() > kLargestInputScript) {
    throw Error(absl::StrCat(name, " is neither a recording nor a script of up to ",
                             kLargestInputScript >> 20U,
                             " MiB; if it is a save, give it to --load"));
  }
  ErrorList errors;
  script = TextFile::decode(name, std::move(*bytes), errors);
  errors.raise();
}

void RunFiles::add_to(v1::GameSpec& spec) const {
  spec.set_load(absolute(options_.load));
  spec.set_save(absolute(options_.save));
  spec.set_record(absolute(options_.record));
  spec.set_trace(absolute(options_.trace));
  if (replays_) spec.set_replay(absolute(options_.input));
  spec.set_return_world(dump.has_value());
}

}  // namespace holm::tools
