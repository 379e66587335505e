// The words that packages add to the condition language, each in its schemas/words.json.
#pragma once

#include <json/forwards.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libs/content/conditions/value.hpp"

namespace holm::content::conditions {

struct ValueType {
  Kind kind = Kind::kBoolean;
  bool whole = false;              ///< A number of the type "integer".
  std::vector<std::string> names;  ///< Of an enum, which is a string.
  std::string collection;          ///< Its "x-ref", if the string is an id.
};

struct Parameter {
  std::string name;
  ValueType type;
};

struct Word {
  std::string package;
  /// As in words.json: `money`, `has_item(item)`, `quest.{quest}.done`.
  std::string spelling;
  std::string description;
  ValueType type;

  /// The names between the dots. An empty one is where an id goes.
  std::vector<std::string> path;
  bool is_function = false;
  /// The ids in the path, and then those in parentheses.
  std::vector<Parameter> parameters;

  /// Either the full name of a component or resource, and the names that lead to a field in it,
  std::string holder;
  std::vector<std::string> field;
  /// or the name, within `package`, of the manual system that computes it. Its argument has
  /// `player` and the parameters; its answer has `value`. No two words have the same.
  std::string system;

  /// What stands in if the world gives no value.
  std::optional<Value> fallback;

  [[nodiscard]] bool computed() const { return !system.empty(); }
};

class Vocabulary {
 public:
  /// Takes an error's place, which is a value within the document, and its message.
  using ReportError = std::function<void(const Json::Value& at, const std::string& message)>;

  /// Adds the words of a package's words.json. An invalid or clashing word is left out.
  void add(const std::string& package, const Json::Value& document, const ReportError& report);

  /// By package as added, and then by spelling. A word's address never changes.
  [[nodiscard]] const std::vector<std::shared_ptr<const Word>>& words() const { return words_; }

 private:
  std::vector<std::shared_ptr<const Word>> words_;
};

}  // namespace holm::content::conditions
