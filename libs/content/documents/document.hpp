// Files whose values know the bytes that they came from.
#pragma once

#include <json/value.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libs/content/layout.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {

/// Offsets count the bytes on disk, with the byte order mark and each "\r".
class Document {
 public:
  enum class Format { kJson, kText };

  Document(std::string name, std::string bytes, Format format);
  /// For a value that code has made. It has no text, so places and spans in it mean nothing.
  explicit Document(Json::Value root);

  /// Why it could not be read, if so. Then root() is null.
  std::optional<Diagnostic> error;
  fs::path path;
  Source source;

  [[nodiscard]] bool has_text() const { return has_text_; }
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
  bool has_text_ = true;
};

/// Bytes of a file as it is on disk. The Content that it came from keeps the document alive.
struct FileSpan {
  const Document* document = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] Place place() const { return document->place(begin); }
};

/// Null if there is none, also if `object` is no object.
const Json::Value* member_of(const Json::Value& object, std::string_view key);

/// The members of an object, in the order of the text.
std::vector<std::pair<std::string, const Json::Value*>> members_of(const Json::Value& object);

/// On one line, with keys in order, so that equal values have equal text.
std::string canonical_text(const Json::Value& value);

/// Empty, with errno set, if it fails.
std::optional<std::string> read_bytes(const fs::path& path);

}  // namespace holm::content
