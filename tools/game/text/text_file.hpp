#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/game/text/error_list.hpp"
#include "tools/os/file.hpp"

namespace holm::tools {

/// One of a game's files: UTF-8, with no byte order mark, and with "\n" after each line.
struct TextFile {
  std::string name;  ///< For messages.
  std::string text;
  /// If the text was made from another, where each line comes from. The last is for the rest too.
  std::vector<Place> origins;

  /// Takes `bytes` as an editor saved them.
  static std::optional<TextFile> decode(std::string name, std::string bytes, ErrorList& errors);

  /// Refuses a file of more than `limit` bytes, a whole number of KiB.
  static std::optional<TextFile> read(const fs::path& path, const fs::path& game_folder,
                                      std::size_t limit, ErrorList& errors);

  /// Counts lines from the start, so it is only for errors.
  [[nodiscard]] Place place(std::size_t offset) const;
};

}  // namespace holm::tools
