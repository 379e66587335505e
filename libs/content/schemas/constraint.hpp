#pragma once

#include <json/value.h>

#include <functional>
#include <string>

namespace holm::content {

/// A part of a schema that a value meets or not.
class Constraint {
 public:
  /// What stands for "pattern" in `schema`, so that RE2 matches it.
  static constexpr const char* kPatternKeyword = "x-re2";
  /// What stands for "multipleOf", so that decimals divide exactly.
  static constexpr const char* kMultipleKeyword = "x-multiple";

  /// `schema` has no `$ref`. Throws a std::exception if it is not well formed.
  Constraint(const Json::Value& schema, std::string wanted);

  [[nodiscard]] bool holds(const Json::Value& value) const { return test_(value); }
  /// The way out for a value that does not meet it.
  [[nodiscard]] const std::string& wanted() const { return wanted_; }

 private:
  std::function<bool(const Json::Value&)> test_;
  std::string wanted_;
};

}  // namespace holm::content
