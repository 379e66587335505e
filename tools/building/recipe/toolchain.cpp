#include "tools/building/recipe/toolchain.hpp"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <thread>

#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

std::vector<std::string> words_of(const char* variable) {
  const char* value = std::getenv(variable);
  return absl::StrSplit(value != nullptr ? value : "", absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

std::vector<std::string> choose_compiler() {
  // CXX is either a path, perhaps with spaces, or a command such as "ccache g++".
  const char* whole = std::getenv("CXX");
  std::vector<std::string> command = words_of("CXX");
  if (command.empty()) command = {"c++"};
  if (command.size() > 1 && !find_program(whole).empty()) command = {whole};
  if (const fs::path found = find_program(command[0]); !found.empty()) command[0] = found;
  return command;
}

}  // namespace

Toolchain::Toolchain(Installation holm)
    : holm_(std::move(holm)),
      compiler_(choose_compiler()),
      // Without errno to set, a loop with a square root vectorises too. Results are the same.
      compile_flags_{"-std=c++20",       "-O3",   "-g",    "-ffp-contract=off", "-fno-math-errno",
                     "-falign-loops=32", "-Wall", "-pipe", "-pthread"},
      link_flags_(words_of("LDFLAGS")),
      free_processors_(std::max(1U, std::thread::hardware_concurrency())) {
  for (std::string& flag : words_of("CXXFLAGS")) compile_flags_.push_back(std::move(flag));

  // What comes out is the same with ccache and without.
  std::vector<std::string> compiler = compiler_;
  if (compiler.size() > 1 && fs::path(compiler[0]).filename() == "ccache") {
    compiler.erase(compiler.begin());
    if (const fs::path found = find_program(compiler[0]); !found.empty()) compiler[0] = found;
  }
  for (const auto* words : {&compiler, &compile_flags_, &link_flags_}) {
    for (const std::string& word : *words) identity_.add(word);
    identity_.add("");
  }
  for (const std::string& word : compiler) {
    std::error_code ignored;
    const fs::path program = find_program(word);
    identity_.add(absl::StrCat(fs::file_size(program, ignored), " ",
                               fs::last_write_time(program, ignored).time_since_epoch().count()));
  }
  identity_.add(holm_.sdk_library.string()).add_file(holm_.sdk_library);
  for (const fs::path& folder : holm_.sdk_includes) {
    for (const fs::path& file : package_files(folder)) identity_.add_file(folder / file);
  }
}

std::string Toolchain::run(Launch step) {
  {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_processors_ > 0; });
    --free_processors_;
  }
  const absl::Cleanup release = [&] {
    const std::lock_guard lock(mutex_);
    ++free_processors_;
    freed_.notify_one();
  };
  const CapturedOutput captured;
  step.output = captured.descriptor();
  const Exit exit = Process(step).wait();
  std::string output = captured.text();
  if (exit.ok()) return output;
  throw Error(absl::StrCat(output, output.empty() ? "" : "\n",
                           fs::path(step.command[0]).filename().string(), " ended with ",
                           exit.describe()));
}

}  // namespace holm::tools
