// The files that the flags of `holm run` name.
#pragma once

#include <optional>
#include <string>

#include "tools/cli/commands.hpp"
#include "tools/game/text/text_file.hpp"
#include "tools/os/output_file.hpp"

namespace holm::v1 {
class GameSpec;
}  // namespace holm::v1

namespace holm::tools {

/// A path that the user typed, as the kernel needs it.
std::string kernel_path(const fs::path& path);

/// Made before anything is built, so that a wrong path costs no time and no file.
struct RunFiles {
  /// Throws unless the inputs can be read and the outputs written, with no harm to each other.
  explicit RunFiles(const RunOptions& options);

  /// Names those that the kernel itself reads and writes.
  void add_to(v1::GameSpec& spec) const;

  std::optional<OutputFile> dump;
  std::optional<OutputFile> report;
  std::optional<OutputFile> screenshot;
  std::optional<TextFile> script;

 private:
  void read_input(const fs::path& path);

  const RunOptions& options_;
  bool replays_ = false;
};

}  // namespace holm::tools
