#include "libs/content/records/collections.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/records/normalizer.hpp"
#include "libs/content/text_library.hpp"
#include "libs/text/encoding.hpp"

namespace holm::content {
namespace {

constexpr std::size_t kLongestId = 200;

class CollectionReader {
 public:
  CollectionReader(const Collection& collection, Checker& checker, Findings& findings,
                   Records& records)
      : name_(collection.name),
        shape_(whole_shape(collection)),
        checker_(checker),
        found_(findings),
        records_(records) {
    addition_.fields = {collection.shape.fields.front()};
    addition_.others = Shape::Others::kRefused;
    for (const Extension& extension : collection.extensions) {
      for (const Field& field : extension.shape.fields) {
        addition_.fields.push_back({field.name, field.shape});
      }
    }
  }

  [[nodiscard]] bool is_whole() const { return is_whole_; }

  /// Files that extend records come first, so that a record is known to get what it lacks.
  void read(const Document& document, bool extends) {
    const Json::Value& root = document.root();
    if (!root.isArray() && !root.isObject()) {
      is_whole_ = false;
      return found_.add_unread(document.error.value_or(Diagnostic{
                                   document.place(root), "schema", "the file has no records",
                                   "write a list of them, between [ and ]"}),
                               std::nullopt);
    }
    // In a folder, a file for each record is natural.
    if (root.isObject() && document.path.parent_path().filename() != "data") {
      return read_one(document, root, extends);
    }
    if (root.isObject()) {
      is_whole_ = false;
      return found_.add_unread({document.place(root), "schema", "the file is not a list",
                                "write its records between [ and ], each with an \"id\""},
                               std::nullopt);
    }
    for (const Json::Value& record : root) read_one(document, record, extends);
  }

  void normalize(Normalizer& normalizer) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      Record& record = records_.all[i];
      record.value = *values_[i];
      if (const auto added = additions_.find(record.id); added != additions_.end()) {
        for (const Addition& addition : added->second) {
          for (const auto& [key, value] : members_of(*addition.fields)) record.value[key] = *value;
        }
      }
      normalizer.normalize(shape_, record.value);
    }
  }

 private:
  struct Addition {
    const Document* document;
    const Json::Value* fields;
  };

  // The fields that other files give the record. Neither value would be sure to win, so it is a
  // error to give one again.
  std::set<std::string> added_to(const Json::Value& record, Checker::Site site) {
    std::set<std::string> added;
    const auto found = additions_.find(std::string(site.owner));
    if (found == additions_.end()) return added;
    for (const auto& [document, fields] : found->second) {
      for (const auto& [key, value] : members_of(*fields)) {
        added.insert(key);
        const Json::Value* again = member_of(record, key);
        if (again == nullptr || key == "id") continue;
        site.field = key;
        found_.diagnostics.add(
            {site.document->place(*again), "duplicate",
             site.subject() + " is also given at " + document->place(*value).text(),
             "keep one of the two"});
      }
    }
    return added;
  }

  void read_one(const Document& document, const Json::Value& record, bool extends) {
    Checker::Site site{.document = &document};
    if (!record.isObject()) return checker_.check(shape_, record, site);
    const Json::Value* id = member_of(record, "id");
    const bool has_id = id != nullptr && id->isString();
    const std::string name = has_id ? id->asString() : "";
    site.owner = name;

    checker_.check_object(extends ? addition_ : shape_, record, site, added_to(record, site));
    checker_.apply_rules(ReferenceRule::Scope::kCollection, name_, record, site);
    if (!has_id) return;

    const FileSpan where = DecodedText(document, *id).whole();
    if (extends) {
      additions_[name].push_back({&document, &record});
      return found_.uses.push_back({name_, name, where});
    }
    if (const std::optional<std::string> error = error_in_id(name)) {
      found_.diagnostics.add(where.place(), "schema", *error);
    }
    const auto [first, is_new] = records_.positions.try_emplace(name, records_.all.size());
    if (is_new) {
      records_.all.push_back({name, {}, where});
      return values_.push_back(&record);
    }
    found_.add_unread({where.place(), "duplicate",
                       absl::StrCat("duplicate id ", quote(name), " in ", name_, ", first at ",
                                    records_.all[first->second].where.place().text()),
                       "give one of the two another id"},
                      quote(name));
  }

  const std::string& name_;
  const Shape shape_;
  Shape addition_{.kind = Shape::Kind::kObject};
  Checker& checker_;
  Findings& found_;
  Records& records_;
  std::vector<const Json::Value*> values_;  ///< As `records_`.
  std::unordered_map<std::string, std::vector<Addition>> additions_;
  bool is_whole_ = true;
};

// A plugin may read a file of its own in data/, and a package may feed a collection that this game
// lacks. So only a near miss in the game's own data is an error.
void report_unknown_collection(const std::string& name, const DataFile& file, const Layout& layout,
                               const Schemas& schemas, Diagnostics& diagnostics) {
  if (!schemas.is_whole || !file.source->is_editable || file.source->lacks_optional) return;
  Diagnostic diagnostic =
      Diagnostic::of({layout.shown(file.path)}, "schema", no_collection(name, schemas));
  const bool is_near = diagnostic.suggestion.starts_with("did you mean");
  if (!is_near) diagnostic.suggestion = absl::StrCat("define it in schemas/", name, ".schema.json");
  diagnostic.is_warning = !is_near || !file.source->package.empty();
  diagnostics.add(std::move(diagnostic));
}

}  // namespace

std::map<std::string, std::vector<DataFile>> data_files(const Layout& layout) {
  std::map<std::string, std::vector<DataFile>> files;
  for (const Source& source : layout.sources) {
    for (const fs::path& path : files_under(source.folder / "data", ".json")) {
      const fs::path inner = path.lexically_relative(source.folder / "data").replace_extension();
      const bool extends = *inner.begin() == "extends" && inner.has_parent_path();
      files[*std::next(inner.begin(), extends ? 1 : 0)].push_back({path, &source, extends});
    }
  }
  return files;
}

Shape whole_shape(const Collection& collection) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  Shape whole = collection.shape;
  for (const Extension& extension : collection.extensions) {
    append(whole.fields, extension.shape.fields);
    append(whole.constraints, extension.shape.constraints);
    append(whole.branches, extension.shape.branches);
    append(whole.patterns, extension.shape.patterns);
  }
  return whole;
}

std::optional<std::string> error_in_id(const std::string& id) {
  if (!id.empty() && id.size() <= kLongestId && text::is_utf8(id) &&
      std::ranges::none_of(id, absl::ascii_iscntrl)) {
    return std::nullopt;
  }
  return absl::StrCat(quote(id), " cannot be an id; write 1 to ", kLongestId,
                      " bytes of text on one line");
}

std::set<std::string> read_collections(DocumentCache& cache, LoadMode mode, Checker& checker,
                                       Findings& findings, Content& content) {
  const Schemas& schemas = content.schemas;
  std::map<std::string, std::vector<DataFile>> files = data_files(cache.layout());
  for (const auto& [name, named] : files) {
    if (schemas.collection(name) != nullptr) continue;
    report_unknown_collection(name, named.front(), cache.layout(), schemas, findings.diagnostics);
  }

  std::set<std::string> partial;
  Normalizer normalizer(schemas);
  for (const Collection& collection : schemas.collections) {
    CollectionReader reader(collection, checker, findings, content.records[collection.name]);
    std::vector<DataFile>& named = files[collection.name];
    std::ranges::stable_partition(named, &DataFile::extends);
    for (const DataFile& file : named)
      reader.read(cache.read(file.path, *file.source), file.extends);
    if (!reader.is_whole()) partial.insert(collection.name);
    if (mode == LoadMode::kWhole && findings.diagnostics.error_count() == 0)
      reader.normalize(normalizer);
  }
  return partial;
}

}  // namespace holm::content
