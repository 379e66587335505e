// One tree for both of Tiled's formats. It has the names and the nesting of the JSON one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libs/tiled/map.hpp"

namespace holm::tiled {

struct Source {
  std::string asset;
  std::string path;  ///< For messages.
};

/// A method throws MapError, with the element's place, if an attribute is not what it should be.
struct Element {
  std::string name;
  std::shared_ptr<const Source> source;
  std::size_t line = 1;
  /// A list of numbers is one attribute, with commas.
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Element> children;

  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(const std::string& message) const;

  [[nodiscard]] const Element* child(std::string_view child_name) const;
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] std::string_view text(std::string_view key, std::string_view absent = "") const;
  [[nodiscard]] double number(std::string_view key, double absent = 0) const;
  [[nodiscard]] Point point(std::string_view x, std::string_view y, Point absent = {}) const;
  /// One that is absent counts as 0.
  [[nodiscard]] std::int64_t integer(std::string_view key, std::int64_t least,
                                     std::int64_t most) const;
  [[nodiscard]] bool flag(std::string_view key, bool absent = false) const;
  [[nodiscard]] Color color(std::string_view key, Color absent) const;
  /// The position of its value among `choices`, or 0 if it is absent.
  [[nodiscard]] std::size_t choice(std::string_view key,
                                   const std::vector<std::string>& choices) const;
  /// Its class, which Tiled 1.9 calls so, and the other versions "type".
  [[nodiscard]] std::string_view kind(std::string_view absent = "") const;
};

/// Grows a tree as a parser goes through a file, within the limits on its size.
class TreeBuilder {
 public:
  explicit TreeBuilder(std::shared_ptr<const Source> source);

  void open(std::string_view name, std::size_t line);
  void close();
  void set(std::string_view key, std::string_view value);
  /// The value of an attribute, which is added if need be.
  std::string& value_of(std::string_view key);
  [[nodiscard]] Element& current() { return open_.back(); }
  [[noreturn]] void refuse(std::size_t line, const std::string& message);
  Element finish();

 private:
  std::vector<Element> open_;  ///< The first stands for the file.
  std::size_t count_ = 0;
};

Element parse_xml(std::string_view bytes, std::shared_ptr<const Source> source);
Element parse_json(const std::string& bytes, std::shared_ptr<const Source> source);

}  // namespace holm::tiled
