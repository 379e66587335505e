// Files whose values know the bytes that they came from.
#pragma once

#include <json/value.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libs/content/layout.hpp"
#include "libs/content/problems.hpp"

namespace holm::content {

/// Offsets count the bytes on disk, with the byte order mark and each "\r".
class Document {
 public:
  enum class Format { kJson, kText };

  Document(std::string name, std::string bytes, Format format);

  /// Why it could not be read, if so. Then root() is null.
  std::optional<Problem> fault;
  fs::path path;
  Source source;

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  /// As long as bytes(), with spaces for all that JSON does not have.
  [[nodiscard]] const std::string& plain() const { return plain_; }
  [[nodiscard]] const Json::Value& root() const { return root_; }

  [[nodiscard]] Place place(std::size_t offset) const;
  [[nodiscard]] Place place(const Json::Value& value) const;
  /// Where a member's key starts and ends, with its quotes.
  [[nodiscard]] std::pair<std::size_t, std::size_t> key_of(const Json::Value& member) const;
  [[nodiscard]] Place place_of_key(const Json::Value& member) const;

  [[nodiscard]] std::string_view typed(const Json::Value& value) const;
  /// What `value` is, for a message.
  [[nodiscard]] std::string describe(const Json::Value& value) const;

 private:
  std::string name_;
  std::string bytes_;
  std::string plain_;
  std::vector<std::size_t> line_ends_;
  Json::Value root_;
};

/// Null if there is none, also if `object` is no object.
const Json::Value* member_of(const Json::Value& object, std::string_view key);

/// The members of an object, in the order of the text.
std::vector<std::pair<std::string, const Json::Value*>> members_of(const Json::Value& object);

/// Reads each of a game's files once.
class Shelf {
 public:
  static constexpr std::size_t kLargestFile = std::size_t{512} << 20U;

  /// `drafts` stand in for the files at those canonical paths.
  explicit Shelf(const Layout& layout, std::map<fs::path, std::string> drafts = {})
      : layout_(layout), drafts_(std::move(drafts)) {}

  [[nodiscard]] const Layout& layout() const { return layout_; }

  const Document& read(const fs::path& path, const Source& source,
                       Document::Format format = Document::Format::kJson);
  /// A file's bytes, if they can be had.
  [[nodiscard]] std::optional<std::string> bytes_of(const fs::path& path) const;

  [[nodiscard]] std::vector<std::shared_ptr<const Document>> documents() const;

 private:
  const Layout& layout_;
  std::map<fs::path, std::string> drafts_;
  std::map<std::pair<std::string, Document::Format>, std::shared_ptr<const Document>> read_;
};

/// Empty, with errno set, if it fails.
std::optional<std::string> read_bytes(const fs::path& path);

}  // namespace holm::content
