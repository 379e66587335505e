// What compilers and editors tell each other.
#pragma once

#include <string>
#include <vector>

#include "tools/os/file.hpp"

namespace holm::tools {

struct CompileCommand {
  fs::path directory;
  fs::path file;
  std::vector<std::string> arguments;  ///< Without those that name the outputs.
};

/// The text of a compile_commands.json.
std::string compilation_database(const std::vector<CompileCommand>& commands);

/// The prerequisites in a rule that a compiler wrote for make.
std::vector<std::string> read_depfile(const std::string& text);

}  // namespace holm::tools
