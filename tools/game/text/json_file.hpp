#pragma once

#include <json/value.h>

#include <optional>
#include <string_view>

#include "tools/game/text/text_file.hpp"

namespace holm::tools {

/// A JSON document, with comments allowed, whose values know where they were written.
class JsonFile {
 public:
  static std::optional<JsonFile> parse(TextFile file, ErrorList& errors);

  [[nodiscard]] const Json::Value& root() const { return root_; }

  /// `value` as it was typed. Numbers are read from this, so that they are rounded only once.
  [[nodiscard]] std::string_view source(const Json::Value& value) const;
  /// What `value` is, for a message.
  [[nodiscard]] std::string describe(const Json::Value& value) const;

  [[nodiscard]] Place place(const Json::Value& value) const;
  /// For a member of an object.
  [[nodiscard]] Place place_of_key(const Json::Value& value) const;

 private:
  TextFile file_;  ///< With spaces in place of its comments.
  Json::Value root_;
};

}  // namespace holm::tools
