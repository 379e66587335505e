#include "tools/editor/server/content/record_changes.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "libs/content/rename/rename.hpp"
#include "libs/text/wording.hpp"
#include "tools/editor/server/json/json_edit.hpp"

namespace holm::editor {
namespace {

using content::Collection;
using content::member_of;
using text::quote;
using tools::Error;

fs::path games_own_file(const Catalogue& catalogue, const Collection& collection, bool extends) {
  return catalogue.layout.game / (extends ? "data/extends" : "data") / (collection.name + ".json");
}

Change change_to(const Entry& entry, const char* action) {
  return {.name = absl::StrCat(action, " ", quote(entry.id)),
          .collection = entry.collection->name,
          .id_before = entry.id,
          .id_after = entry.id};
}

// Each edit sees the file as the earlier ones of the same change have left it.
template <typename Edit>
void edit_file(const Catalogue& catalogue, Change& change, const fs::path& path, Edit edit) {
  auto file = std::ranges::find(change.files, path, &Change::File::path);
  const Document* known = catalogue.document(path);
  if (file != change.files.end()) {
    file->after = edit(Document("", file->after.value_or("[]\n"), Document::Format::kJson));
  } else if (known != nullptr) {
    change.files.push_back({path, known->bytes(), edit(*known)});
  } else if (!fs::exists(path)) {
    change.files.push_back({path, {}, edit(Document("", "[]\n", Document::Format::kJson))});
  } else {
    throw Error(catalogue.layout.shown(path) + " has an error; correct it first");
  }
}

void append(const Catalogue& catalogue, Change& change, const fs::path& path,
            const Json::Value& record) {
  edit_file(catalogue, change, path, [&](const Document& file) {
    if (!file.root().isArray())
      throw Error(catalogue.layout.shown(path) + " is not a list; correct it first");
    return with_element(file, file.root(), file.root().size(), record);
  });
}

const Part* part_for(const Catalogue& catalogue, const Entry& entry, const std::string& field) {
  for (const Part& part : entry.parts) {
    if (member_of(*part.value, field) != nullptr) return &part;
  }
  const auto& extensions = entry.collection->extensions;
  const auto extension = std::ranges::find_if(extensions, [&](const content::Extension& each) {
    return each.shape.find(field) != nullptr;
  });
  if (extension == extensions.end()) return &entry.parts.front();
  // A package must stay valid in a game that lacks the extension.
  for (const Part& part : entry.parts) {
    const content::Source& source = part.document->source;
    const bool knows =
        source.package == extension->package || source.needs.contains(extension->package);
    if (knows && !catalogue.why_locked(part.document->path)) return &part;
  }
  return nullptr;
}

struct Item {
  const Document* file;
  const Json::Value* container;
  const Json::Value* value;
  /// In the container, if that is a list.
  std::size_t index;
};

Item find_item(const Catalogue& catalogue, const Entry& entry, const Json::Value& path,
               Json::ValueType container) {
  const std::string absent = absl::StrCat(quote(entry.id), " has no such item");
  if (!path.isArray() || path.size() < 2 || !path[0].isString()) throw Error(absent);
  const Part* part = part_for(catalogue, entry, path[0].asString());
  if (part == nullptr) throw Error(absent);
  Item item{part->document, nullptr, part->value, 0};
  for (const Json::Value& step : path) {
    item.container = item.value;
    if (item.container->isArray() && step.isUInt() && step.asUInt() < item.container->size()) {
      item.index = step.asUInt();
      item.value = &(*item.container)[step.asUInt()];
    } else {
      item.value = step.isString() ? member_of(*item.container, step.asString()) : nullptr;
    }
    if (item.value == nullptr) throw Error(absent);
  }
  if (item.container->type() != container) throw Error(absent);
  return item;
}

Change change_of(const Entry& entry, const Item& item, std::string text) {
  Change change = change_to(entry, "the change to");
  change.files.push_back({item.file->path, item.file->bytes(), std::move(text)});
  return change;
}

bool is_plain_file_name(const std::string& id) {
  return std::ranges::all_of(id, [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '-' || letter == '_';
  });
}

}  // namespace

fs::path file_for_field(const Catalogue& catalogue, const Entry& entry, const std::string& field) {
  const Part* part = part_for(catalogue, entry, field);
  return part != nullptr ? part->document->path
                         : games_own_file(catalogue, *entry.collection, true);
}

std::vector<fs::path> files_for_new_record(const Catalogue& catalogue,
                                           const Collection& collection) {
  std::vector<fs::path> files{games_own_file(catalogue, collection, false)};
  for (const Document* file : catalogue.files(collection)) {
    if (file->root().isArray() && file->path != files.front() && !catalogue.why_locked(file->path))
      files.push_back(file->path);
  }
  return files;
}

Change set_field(const Catalogue& catalogue, const Entry& entry, const std::string& field,
                 const Json::Value* value) {
  if (field == "id") throw Error("an id changes only by a rename");
  Change change = change_to(entry, "the change to");
  const Part* part = part_for(catalogue, entry, field);
  Json::Value wanted = part != nullptr ? *part->value : Json::Value();
  wanted["id"] = entry.id;
  if (value != nullptr) {
    wanted[field] = *value;
  } else {
    wanted.removeMember(field);
  }
  if (part != nullptr) {
    edit_file(catalogue, change, part->document->path,
              [&](const Document& file) { return with_value(file, *part->value, wanted); });
  } else if (value != nullptr) {
    append(catalogue, change, file_for_field(catalogue, entry, field), wanted);
  }
  return change;
}

Change move_item(const Catalogue& catalogue, const Entry& entry, const Json::Value& path,
                 std::size_t to) {
  const Item item = find_item(catalogue, entry, path, Json::arrayValue);
  if (to >= item.container->size()) throw Error(absl::StrCat("the list has no place ", to));
  return change_of(entry, item, with_element_moved(*item.file, *item.container, item.index, to));
}

Change remove_item(const Catalogue& catalogue, const Entry& entry, const Json::Value& path) {
  const Item item = find_item(catalogue, entry, path, Json::arrayValue);
  return change_of(entry, item, without_element(*item.file, *item.container, item.index));
}

Change rename_item(const Catalogue& catalogue, const Entry& entry, const Json::Value& path,
                   const std::string& name) {
  const Item item = find_item(catalogue, entry, path, Json::objectValue);
  if (member_of(*item.container, name) != nullptr)
    throw Error(absl::StrCat("there is a ", quote(name), " already"));
  return change_of(entry, item, with_member_renamed(*item.file, *item.value, name));
}

Change add_record(const Catalogue& catalogue, const Collection& collection,
                  const Json::Value& record, const std::string& file) {
  const Json::Value* id = member_of(record, "id");
  if (id == nullptr || !id->isString()) throw Error(R"(a record is an object with an "id")");
  content::check_new_id(catalogue.content, collection.name, id->asString());
  Change change{.name = "adding " + quote(id->asString()),
                .collection = collection.name,
                .id_after = id->asString()};
  for (const fs::path& target : files_for_new_record(catalogue, collection)) {
    if (!file.empty() && file != catalogue.layout.shown(target)) continue;
    append(catalogue, change, target, record);
    return change;
  }
  throw Error(
      absl::StrCat(quote(file), " is not a list of ", collection.name, " that can be edited"));
}

Change clone_record(const Catalogue& catalogue, const Entry& entry, const std::string& id) {
  content::check_new_id(catalogue.content, entry.collection->name, id);
  Change change = change_to(entry, "cloning");
  change.id_after = id;
  // From the last, so that the indices of the others hold.
  for (auto part = entry.parts.rbegin(); part != entry.parts.rend(); ++part) {
    Json::Value copy = *part->value;
    copy["id"].copyPayload(id);
    const fs::path& path = part->document->path;
    const bool is_ours = !catalogue.why_locked(path);
    if (is_ours && part->index) {
      edit_file(catalogue, change, path, [&](const Document& file) {
        return with_copy(file, file.root(), *part->index, copy);
      });
    } else if (const fs::path beside = path.parent_path() / (id + ".json");
               is_ours && is_plain_file_name(id) && !fs::exists(beside)) {
      change.files.push_back({beside, {}, with_value(*part->document, *part->value, copy)});
    } else {
      append(catalogue, change, games_own_file(catalogue, *entry.collection, part->extends), copy);
    }
  }
  return change;
}

std::vector<text::Place> uses_of(const Catalogue& catalogue, const Entry& entry) {
  std::vector<text::Place> places;
  for (const content::Use* use : catalogue.content.used_by(entry.collection->name, entry.id)) {
    text::Place place = use->where.place();
    if (catalogue.locate(place).entry != &entry) places.push_back(std::move(place));
  }
  return places;
}

Change delete_record(const Catalogue& catalogue, const Entry& entry) {
  if (const auto uses = uses_of(catalogue, entry); !uses.empty()) {
    throw Error(absl::StrCat(quote(entry.id), " is still used at ", uses.front().text(),
                             uses.size() > 1 ? absl::StrCat(" and ", uses.size() - 1, " more") : "",
                             "; remove each use first"));
  }
  content::check_no_hidden_use(catalogue.content, entry.id);
  Change change = change_to(entry, "deleting");
  change.id_after.clear();
  for (auto part = entry.parts.rbegin(); part != entry.parts.rend(); ++part) {
    edit_file(catalogue, change, part->document->path, [&](const Document& file) {
      return part->index ? std::optional(without_element(file, file.root(), *part->index))
                         : std::nullopt;
    });
  }
  return change;
}

Change rename_record(const Catalogue& catalogue, const Entry& entry, const std::string& id) {
  Change change = change_to(entry, "renaming");
  change.id_after = id;
  content::Renamed renamed = content::rename(
      catalogue.layout, {entry.collection->name, entry.id, id, /*is_dry_run=*/true});
  for (auto& [path, before, after] : renamed.files)
    change.files.push_back({path, std::move(before), std::move(after)});
  return change;
}

}  // namespace holm::editor
