#pragma once

#include <string>
#include <vector>

#include "libs/content/documents/document.hpp"

namespace holm::content {

/// A text with its escapes undone, whose parts can be found again in the file.
class DecodedText {
 public:
  /// A JSON string.
  DecodedText(const Document& document, const Json::Value& string);
  /// The key of a member.
  DecodedText(const Document& document, const Json::Value& member, std::string key);
  /// A whole file, after its byte order mark.
  explicit DecodedText(const Document& document);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// How many JSON strings it is inside.
  [[nodiscard]] int escapes() const { return escapes_; }

  [[nodiscard]] FileSpan whole() const { return whole_; }
  [[nodiscard]] FileSpan span_of(std::size_t begin, std::size_t end) const;
  /// Takes `text`, which is a part of text().
  [[nodiscard]] DecodedText part(std::string_view text) const;

 private:
  DecodedText() = default;
  [[nodiscard]] std::size_t offset_of(std::size_t position) const;

  std::string text_;
  FileSpan whole_;
  int escapes_ = 1;
  mutable std::vector<std::size_t> offsets_;  ///< Of each byte, once asked for and if they differ.
};

}  // namespace holm::content
