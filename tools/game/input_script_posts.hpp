// What a line of an input script can name in a game, and the posts that it becomes.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/game/mistakes.hpp"

namespace holm::v1 {
class Declarations;
class GameSpec;
class Post;
class Type;
class Values;
}  // namespace holm::v1

namespace holm::tools {

/// "cause; way out", about the line in hand.
class ScriptMistake : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A wrong name throws a ScriptMistake. Wrong fields, of which there may be many, go to `mistakes`.
class ScriptPosts {
 public:
  /// `line` follows the line in hand.
  ScriptPosts(std::span<const v1::Declarations> packages, const v1::GameSpec& game,
              const Place& line, Mistakes& mistakes);

  /// The enumerators of input.Control.
  [[nodiscard]] const std::vector<std::string>& controls() const { return controls_; }
  /// Those that the options of the package `input` bind.
  [[nodiscard]] const std::vector<std::string>& actions() const { return actions_; }

  void require(const std::string& package) const;

  /// A name may lack its package where that is unambiguous. `json` may be empty, for the default.
  v1::Post send(const std::string& event, const std::string& json);
  v1::Post call(const std::string& system, const std::string& json);

 private:
  [[nodiscard]] const v1::Type* find_type(const std::string& name) const;
  v1::Values encode(const v1::Type& type, const std::string& json);

  std::span<const v1::Declarations> packages_;
  const Place& line_;
  Mistakes& mistakes_;
  std::vector<std::string> controls_;
  std::vector<std::string> actions_;
};

}  // namespace holm::tools
