#include "tools/editor/server/content/catalogue.hpp"

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <algorithm>

#include "libs/content/records/collections.hpp"
#include "libs/content/rename/rename.hpp"
#include "libs/text/wording.hpp"
#include "tools/os/error.hpp"

namespace holm::editor {

using content::Collection;
using content::Document;
using content::member_of;

bool is_within(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return !error && real.string().starts_with((fs::weakly_canonical(folder) / "").string());
}

Json::Value Entry::value() const {
  Json::Value whole(Json::objectValue);
  for (const Part& part : parts) {
    for (auto member = part.value->begin(); member != part.value->end(); ++member)
      if (member_of(whole, member.name()) == nullptr) whole[member.name()] = *member;
  }
  return whole;
}

std::string Entry::label() const {
  for (const char* key : {"name", "title", "text"}) {
    const Json::Value* text = member_of(*parts.front().value, key);
    if (text != nullptr && text->isString()) return text->asString();
  }
  return "";
}

Catalogue::Catalogue(content::Layout game)
    : layout(std::move(game)), content(content::load(layout, content::LoadMode::kCheckOnly)) {
  std::map<fs::path, const Document*> read;
  for (const auto& document : content.documents) {
    if (!document->root().isNull()) read[document->path] = document.get();
  }
  auto data = content::data_files(layout);
  for (const Collection& collection : content.schemas.collections) {
    std::vector<Entry>& entries = collections_[collection.name].entries;
    for (const content::Record& record : content.records.at(collection.name).all)
      entries.push_back({&collection, record.id});
    for (const content::DataFile& file : data[collection.name]) {
      if (read.contains(file.path)) index(collection, *read[file.path], file.extends);
    }
    // A file that has gone since the content was read leaves its records with no text.
    for (const Entry& entry : entries) {
      if (entry.parts.empty()) throw tools::Error("the files are changing; try again");
    }
  }
}

void Catalogue::index(const Collection& collection, const Document& document, bool extends) {
  IndexedCollection& indexed = collections_[collection.name];
  documents_[document.path] = &document;
  if (!extends) indexed.files.push_back(&document);
  const content::Records& records = content.records.at(collection.name);
  auto& spans = spans_[layout.shown(document.path)];
  const auto add = [&](const Json::Value& value, std::optional<std::size_t> index) {
    const Json::Value* id = member_of(value, "id");
    const auto position =
        id != nullptr && id->isString() ? records.find(id->asString()) : std::nullopt;
    if (!position) return;
    Entry& entry = indexed.entries[*position];
    const content::FileSpan& own = records.all[*position].where;
    const bool is_first = own.document == &document &&
                          own.begin == static_cast<std::size_t>(id->getOffsetStart()) + 1;
    if (!extends && !is_first) return;
    entry.parts.insert(extends ? entry.parts.end() : entry.parts.begin(),
                       {&document, &value, index, extends});
    spans[value.getOffsetLimit()] = {&entry, &value};
  };
  if (!document.root().isArray()) return add(document.root(), std::nullopt);
  std::size_t index = 0;
  for (const Json::Value& value : document.root()) add(value, index++);
}

const Collection& Catalogue::collection(const std::string& name) const {
  const Collection* found = content.schemas.collection(name);
  if (found == nullptr) throw tools::Error("the game has no collection " + text::quote(name));
  return *found;
}

const Entry& Catalogue::entry(const std::string& collection, const std::string& id) const {
  const std::vector<Entry>& all = entries(this->collection(collection));
  if (const auto position = content.records.at(collection).find(id)) return all[*position];
  throw tools::Error(absl::StrCat("no ", text::quote(id), " in ", collection));
}

const std::vector<Entry>& Catalogue::entries(const Collection& collection) const {
  return collections_.at(collection.name).entries;
}

const std::vector<const Document*>& Catalogue::files(const Collection& collection) const {
  return collections_.at(collection.name).files;
}

const Document* Catalogue::document(const fs::path& path) const {
  const auto found = documents_.find(path);
  return found == documents_.end() ? nullptr : found->second;
}

RecordLocation Catalogue::locate(const text::Place& place) const {
  const auto file = spans_.find(place.file);
  if (file == spans_.end()) return {};
  const auto span = file->second.upper_bound(place.offset);
  if (span == file->second.end()) return {};
  auto [entry, value] = span->second;
  const auto offset = static_cast<std::ptrdiff_t>(place.offset);
  if (offset < value->getOffsetStart()) return {};

  RecordLocation location{entry};
  // A member is taken to begin where the one before it ends, so that its key is part of it.
  while (offset > value->getOffsetStart()) {
    auto inner = value->end();
    for (auto each = value->begin(); each != value->end(); ++each) {
      if (each->getOffsetLimit() > offset &&
          (inner == value->end() || each->getOffsetLimit() < inner->getOffsetLimit()))
        inner = each;
    }
    if (inner == value->end()) break;
    location.path.append(inner.key());
    value = &*inner;
  }
  return location;
}

std::string Catalogue::version(const Entry& entry) {
  std::string version;
  for (const Part& part : entry.parts)
    absl::StrAppend(&version, absl::Hex(std::hash<std::string>()(part.document->bytes())));
  return version;
}

std::optional<std::string> Catalogue::why_locked(const fs::path& path) const {
  for (const content::Source& source : layout.sources) {
    if (!source.is_editable && is_within(path, source.folder))
      return absl::StrCat("the package ", text::quote(source.package),
                          " is not the game's to edit");
  }
  if (!is_within(path, layout.game)) return layout.shown(path) + " lies outside the game's folder";
  if (fs::exists(path) && content::is_read_only(path)) return layout.shown(path) + " is read-only";
  return std::nullopt;
}

}  // namespace holm::editor
