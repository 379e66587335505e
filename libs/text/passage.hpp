#pragma once

#include <string>
#include <vector>

#include "libs/content/content.hpp"
#include "libs/text/document.hpp"

namespace holm::content {

/// A text with its escapes undone, whose parts can be found again in the file.
class Passage {
 public:
  /// A JSON string.
  Passage(const Document& document, const Json::Value& string);
  /// The key of a member.
  Passage(const Document& document, const Json::Value& member, std::string key);
  /// A whole file, after its byte order mark.
  explicit Passage(const Document& document);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// How many JSON strings it is inside.
  [[nodiscard]] int escapes() const { return escapes_; }

  [[nodiscard]] Stretch whole() const { return whole_; }
  [[nodiscard]] Stretch stretch(std::size_t begin, std::size_t end) const;
  /// Takes `text`, which is a part of text().
  [[nodiscard]] Passage part(std::string_view text) const;

 private:
  Passage() = default;
  [[nodiscard]] std::size_t offset_of(std::size_t position) const;

  std::string text_;
  Stretch whole_;
  int escapes_ = 1;
  mutable std::vector<std::size_t> offsets_;  ///< Of each byte, once asked for and if they differ.
};

}  // namespace holm::content
