// A game's records, checked against their schemas, and every use of their ids.
#pragma once

#include <json/value.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/rename/history.hpp"
#include "libs/content/schemas/schemas.hpp"

namespace holm::content {

struct Record {
  std::string id;
  /// An object with the fields of the collection and of its extensions, and with defaults filled
  /// in at every depth, in effects too. A field with no default may be absent or null. Conditions
  /// are in canonical form. Empty if the content was only checked.
  Json::Value value;
  FileSpan where;  ///< Of the id, within its quotes.
};

struct Records {
  /// By source, by file name and then as written.
  std::vector<Record> all;
  std::unordered_map<std::string, std::size_t> positions;

  [[nodiscard]] std::optional<std::size_t> find(const std::string& id) const;
};

/// A place that names a record.
struct Use {
  enum class Form {
    kString,     ///< All that is between the quotes of a JSON string.
    kCondition,  ///< A conditions::Reference.
    kPattern,    ///< A part of a text that a rule's pattern finds.
  };

  std::string collection;
  std::string id;
  FileSpan where;
  Form form = Form::kString;
  int escapes = 1;         ///< How many JSON strings it is inside.
  std::size_t column = 0;  ///< In a condition.
};

/// A place that names an asset.
struct AssetUse {
  std::string path;
  FileSpan where;
  bool is_in_scene = false;
};

/// What could not be understood, and so may hold more uses.
struct UnreadText {
  Diagnostic diagnostic;
  std::optional<std::string> text;  ///< As written, unless it is a whole file.
};

struct Content {
  Schemas schemas;
  std::map<std::string, Records, std::less<>> records;  ///< For every collection.
  History history;
  std::vector<Use> uses;
  std::vector<AssetUse> assets;
  std::vector<UnreadText> unread_texts;
  std::vector<std::shared_ptr<const Document>> documents;
  Diagnostics diagnostics;

  [[nodiscard]] std::vector<const Use*> used_by(std::string_view collection,
                                                std::string_view id) const;
};

enum class LoadMode { kWhole, kCheckOnly };

/// Reads the schemas, the data and all else that may name a record. The result is fit for a game
/// only if it has no errors. It waits for a rename that is under way, and undoes one that was cut
/// short.
Content load(const Layout& layout, LoadMode mode = LoadMode::kWhole);
/// The same, for one who has a ContentLock already.
Content load(DocumentCache& cache, LoadMode mode, Diagnostics earlier = {});

/// A list of effects from outside the files, checked as those in records are.
struct CheckedEffects {
  Json::Value list;                 ///< With defaults filled in.
  std::vector<std::string> errors;  ///< Each is "cause; way out".
  std::vector<Use> uses;            ///< For the caller to look up; their `where` is empty.
};
CheckedEffects check_effects(const Schemas& schemas, Json::Value list);

}  // namespace holm::content
