// game.toml and manifests, as a tree that knows its lines and checks its own types.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/game/text/text_file.hpp"

namespace holm::tools {

/// A string, and where it was written.
struct LocatedText {
  std::string text;
  Place place;
};

/// One TOML value. A getter that meets another type records an error, and returns nothing.
class Setting {
 public:
  /// The file's top table. `errors` must outlive it. `limit` is on the file's size.
  static std::optional<Setting> read(const fs::path& path, const fs::path& game_folder,
                                     ErrorList& errors, std::size_t limit = 32U << 10U);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] bool is_table() const { return kind_ == Kind::kTable; }

  /// Null if there is no such key.
  [[nodiscard]] const Setting* find(const std::string& key) const;
  /// A table's values, in order of key.
  [[nodiscard]] std::span<const Setting> members() const;
  /// A list's values.
  [[nodiscard]] std::span<const Setting> items() const;
  /// Records an error for every other key of this table.
  void allow_only(const std::vector<std::string>& keys) const;

  [[nodiscard]] std::optional<LocatedText> word() const;
  [[nodiscard]] std::vector<LocatedText> words() const;
  [[nodiscard]] std::optional<bool> flag() const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::int64_t least, std::int64_t most) const;
  /// From a string such as "5s" or "250ms".
  [[nodiscard]] std::optional<double> seconds() const;

  /// From a string such as "2GiB" or "500 MB".
  [[nodiscard]] std::optional<std::uint64_t> bytes() const;

  /// The same value as JSON, whose places are those of the TOML. A date becomes a string.
  [[nodiscard]] TextFile json() const;

  /// Records the error `"key" cannot be <this>; write <wanted>`.
  void refuse(const std::string& wanted) const;

 private:
  enum class Kind { kString, kInteger, kBoolean, kList, kTable, kOther };
  friend class SettingConverter;

  [[nodiscard]] bool expect(Kind kind, const std::string& wanted) const;
  void append_json(TextFile& out) const;

  ErrorList* errors_ = nullptr;
  std::string key_;
  Place place_;
  Kind kind_ = Kind::kOther;
  std::string found_;  ///< What it is, for messages.
  std::string text_;   ///< A string itself; any other single value as JSON.
  std::int64_t number_ = 0;
  std::vector<Setting> children_;
};

}  // namespace holm::tools
