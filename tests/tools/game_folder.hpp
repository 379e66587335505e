#pragma once

#include <json/value.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tests/harness/process.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::tools {

/// A game's folder that lasts as long as a test.
class GameFolder {
 public:
  /// `name` may have several parts.
  explicit GameFolder(const std::string& name = "game");

  [[nodiscard]] std::filesystem::path path(const std::string& file = {}) const;
  /// Makes the folders above it too.
  void write(const std::string& file, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& file) const;
  [[nodiscard]] Json::Value read_json(const std::string& file) const;
  /// The names in a folder, in order; none if it is missing.
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const;

  /// Writes plugins/NAME/manifest.toml: the name on line 1, and then `rest`.
  void add_package(const std::string& name, const std::string& rest = {}) const;
  /// Makes it a game of specimen.cpp, which is already compiled, with `scene` as its world.
  void use_specimen(const std::string& scene = "{}", const std::string& settings = {}) const;
  /// Makes it a copy of the game in bouncing/.
  void use_bouncing() const;

 private:
  harness::TemporaryFolder temporary_;
  std::filesystem::path path_;
};

/// Throws unless `text` is strictly JSON.
Json::Value parse_json(const std::string& text);

struct Result {
  int status = 0;
  std::string output;
  std::string errors;

  [[nodiscard]] Json::Value json() const;
};

/// `holm -C GAME ARGUMENTS...`, going on beside the test.
class Holm {
 public:
  Holm(const GameFolder& game, const std::vector<std::string>& arguments,
       const std::vector<std::string>& environment = {});

  harness::Process& process() { return *process_; }
  Result wait();

 private:
  harness::TemporaryFolder streams_;
  std::optional<harness::Process> process_;
};

/// Runs the command to its end.
Result run_holm(const GameFolder& game, const std::vector<std::string>& arguments,
                const std::vector<std::string>& environment = {});

}  // namespace holm::tools
