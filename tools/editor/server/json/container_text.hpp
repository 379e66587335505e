// The text of a JSON list or object, cut at its commas, so that items can come, go and move.
#pragma once

#include <string>
#include <vector>

#include "libs/content/documents/document.hpp"

namespace holm::editor {

/// How a file is laid out, where no neighbour shows it.
struct Style {
  explicit Style(const content::Document& document);

  std::string line_end = "\n";
  std::string space = " ";    ///< After a colon or a comma.
  std::string padding = " ";  ///< Inside the braces of an object on one line.
};

class ContainerText {
 public:
  struct Item {
    std::string lead;  ///< Space and comments, since the comma or the opening bracket.
    std::string key;   ///< With its colon, and all else up to the value.
    std::string value;
    std::string trail;  ///< Space and comments before the comma.
    /// What it was read from, if it was.
    const Json::Value* source = nullptr;
  };

  ContainerText(const content::Document& document, const Json::Value& container,
                const Style& style);

  /// In the order of the text.
  std::vector<Item> items;

  void insert(std::size_t index, std::string key, std::string value);
  void remove(std::size_t index);
  /// Each takes along the comments above it, and those after it on its line.
  void swap(std::size_t one, std::size_t other);

  /// The space before an item that is like the one at `index`.
  [[nodiscard]] std::string spacing(std::size_t index) const;
  /// The space before the closing bracket.
  [[nodiscard]] std::string closing_space() const;
  [[nodiscard]] std::string text() const;

 private:
  struct Comments {
    std::string above;  ///< With the space up to the item.
    std::string before_comma;
    std::string after_comma;
  };

  [[nodiscard]] std::string& gap_after(std::size_t index);
  [[nodiscard]] std::string joined(const std::string& comments, const std::string& rest) const;
  Comments take_comments(std::size_t index);
  void put_above(std::size_t index, const Comments& comments);
  void put_after(std::size_t index, const Comments& comments);

  const Style& style_;
  bool is_object_;
  bool is_root_;
  std::string closing_;
};

bool has_line_end(std::string_view text);

}  // namespace holm::editor
