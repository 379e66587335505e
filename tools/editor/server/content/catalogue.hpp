// A game's content at one moment, as it is written: errors and all, and with no defaults filled in.
#pragma once

#include <deque>
#include <optional>
#include <variant>

#include "libs/content/content.hpp"
#include "libs/content/documents/document.hpp"

namespace holm::editor {

namespace fs = std::filesystem;

/// An object in a data file.
struct Part {
  const content::Document* document;
  const Json::Value* value;
  /// In the file's list. A file with one record has none.
  std::optional<std::size_t> index;
  bool extends;
};

struct Entry {
  const content::Collection* collection;
  std::string id;
  /// The record itself, and then what data/extends adds to it.
  std::vector<Part> parts;

  [[nodiscard]] Json::Value value() const;
  /// Its name, title or text, if it has one.
  [[nodiscard]] std::string label() const;
};

/// The record that some bytes belong to, and the keys and indices that lead to them.
struct RecordLocation {
  const Entry* entry = nullptr;
  Json::Value path{Json::arrayValue};
};

class Catalogue {
 public:
  explicit Catalogue(content::Layout game);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  const content::Layout layout;
  const content::Content content;

  /// Each throws an Error if there is none.
  [[nodiscard]] const content::Collection& collection(const std::string& name) const;
  [[nodiscard]] const Entry& entry(const std::string& collection, const std::string& id) const;

  /// In the game's order.
  [[nodiscard]] const std::vector<Entry>& entries(const content::Collection& collection) const;
  /// Its data files that could be read, but for those in data/extends.
  [[nodiscard]] const std::vector<const content::Document*>& files(
      const content::Collection& collection) const;
  /// Null unless it is a data file.
  [[nodiscard]] const content::Document* document(const fs::path& path) const;

  [[nodiscard]] RecordLocation locate(const text::Place& place) const;
  /// Changes with any byte of the files that the entry is in.
  [[nodiscard]] static std::string version(const Entry& entry);

  /// Why the editor leaves that file alone, if it does. It need not exist.
  [[nodiscard]] std::optional<std::string> why_locked(const fs::path& path) const;

 private:
  struct IndexedCollection {
    std::vector<Entry> entries;
    std::vector<const content::Document*> files;
  };

  void index(const content::Collection& collection, const content::Document& document,
             bool extends);

  std::map<std::string, IndexedCollection> collections_;
  std::map<fs::path, const content::Document*> documents_;
  /// By the file's name in messages, and then by where the object ends.
  std::map<std::string, std::map<std::size_t, std::pair<const Entry*, const Json::Value*>>> spans_;
};

/// Whether `path` is in `folder`, once all links are followed.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace holm::editor
