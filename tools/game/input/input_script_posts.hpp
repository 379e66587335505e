// What a line of an input script can name in a game, and the posts that it becomes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/game/values/short_names.hpp"

namespace holm::v1 {
class Declarations;
class GameSpec;
class Post;
class Type;
}  // namespace holm::v1

namespace holm::tools {

/// A wrong name or field throws an Error, whose lines read "cause; way out".
class ScriptPosts {
 public:
  ScriptPosts(std::span<const v1::Declarations> packages, const v1::GameSpec& game);

  /// The enumerators of input.Control.
  [[nodiscard]] const std::vector<std::string>& controls() const { return controls_; }
  /// Those that the options of the package `input` bind.
  [[nodiscard]] const std::vector<std::string>& actions() const { return actions_; }

  void require(const std::string& package) const;

  /// A name may lack its package. `json` may be empty, for the default.
  [[nodiscard]] v1::Post send(const std::string& event, const std::string& json) const;
  [[nodiscard]] v1::Post call(const std::string& system, const std::string& json) const;

 private:
  [[nodiscard]] const v1::Type* find_type(const std::string& name) const;

  std::span<const v1::Declarations> packages_;
  Precedence precedence_;
  std::vector<std::string> controls_;
  std::vector<std::string> actions_;
};

}  // namespace holm::tools
