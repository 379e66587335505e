#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "holm/v1/snapshot.pb.h"
#include "tools/game/scene.hpp"
#include "tools/game/value_reader.hpp"

namespace holm::tools {
namespace {

constexpr std::size_t kNoEntry = std::numeric_limits<std::size_t>::max();

v1::Type parent_type() {
  v1::Type type;
  type.set_name(kParentType);
  type.set_role(v1::ROLE_COMPONENT);
  type.mutable_shape()->set_kind(v1::KIND_STRUCT);
  type.mutable_shape()->set_size(sizeof(layout::EntityId));
  v1::Field& field = *type.mutable_shape()->add_fields();
  field.set_name("entity");
  field.mutable_shape()->set_kind(v1::KIND_ENTITY);
  field.mutable_shape()->set_size(sizeof(layout::EntityId));
  return type;
}

std::string bytes_of(layout::EntityId entity) {
  return {reinterpret_cast<const char*>(&entity), sizeof entity};
}

const Json::Value* member(const Json::Value& object, std::string_view key) {
  return object.find(key.data(), key.data() + key.size());
}

class SceneReader {
 public:
  SceneReader(const JsonFile& file, std::span<const v1::Type> types, Mistakes& mistakes)
      : file_(file),
        mistakes_(mistakes),
        values_(
            file, [this](const Json::Value& id) { return entity_of(find_entry(id)); },
            *snapshot_.mutable_heap(), mistakes) {
    for (const v1::Type& type : types) {
      names_[type.name()].push_back(&type);
      names_[type.name().substr(type.name().find('.') + 1)].push_back(&type);
    }
  }

  v1::Snapshot read() {
    const Json::Value& root = file_.root();
    if (!expect(root.isObject(), root, "a scene", R"({ "entities": [...] })")) return {};
    static const std::vector<std::string> kKeys{"entities", "resources"};
    allow_only(root, kKeys);
    const Json::Value& entities = root["entities"];
    if (expect(entities.isArray() || entities.isNull(), entities, R"("entities")", "a list")) {
      for (const Json::Value& json : entities) number(json);
    }
    for (Entry& entry : entries_) encode(entry);
    for (auto& [type, value] : read_values(root, "resources", v1::ROLE_RESOURCE)) {
      v1::Snapshot::Resource& resource = *snapshot_.add_resources();
      resource.set_type(type);
      resource.set_value(std::move(value));
    }
    refuse_cycles();
    // Only now does `count` cost anything, so a scene with a mistake is refused quickly.
    mistakes_.raise();
    for (const Entry& entry : entries_) expand(entry);
    return std::move(snapshot_);
  }

 private:
  /// By position in Snapshot.types.
  using Values = std::map<std::uint32_t, std::string>;

  struct Entry {
    const Json::Value* json = nullptr;
    std::uint32_t first = 0;  ///< The index of its first entity.
    std::uint32_t count = 1;
    std::size_t parent = kNoEntry;
    Values values;
  };

  struct UsedType {
    std::uint32_t position = 0;
    std::string default_value;
  };

  // Gives the entry its entities, so that entries above it can refer to it too.
  void number(const Json::Value& json) {
    if (!expect(json.isObject(), json, "an entry", R"({ "components": {...} })")) return;
    static const std::vector<std::string> kKeys{"id", "parent", "count", "components"};
    allow_only(json, kKeys);
    Entry entry{.json = &json, .first = entities_};
    if (const Json::Value* count = member(json, "count")) {
      const auto value = whole_number(file_, *count, kMostSceneEntities);
      expect(value.has_value(), *count, R"("count")",
             absl::StrCat("a whole number from 0 to ", kMostSceneEntities).c_str());
      entry.count = value.value_or(1);
    }
    entities_ += entry.count;
    if (entities_ > kMostSceneEntities) {
      stop(json, absl::StrCat("too many entities; the limit for a scene is ", kMostSceneEntities));
    }
    if (const Json::Value* id = member(json, "id"); id != nullptr && expect_id(*id)) {
      const auto [known, added] = ids_.emplace(id->asString(), entries_.size());
      if (!added) {
        const Place first = file_.place((*entries_[known->second].json)["id"]);
        mistakes_.add(file_.place(*id), absl::StrCat("the id ", quote(known->first), " is on line ",
                                                     first.line, " too; rename one of them"));
      }
    }
    entries_.push_back(std::move(entry));
  }

  void encode(Entry& entry) {
    entry.values = read_values(*entry.json, "components", v1::ROLE_COMPONENT);
    if (const Json::Value& parent = (*entry.json)["parent"]; !parent.isNull()) {
      entry.parent = find_entry(parent);
      entry.values[use(parent_).position] = bytes_of(entity_of(entry.parent));
    }
    for (const auto& [type, value] : entry.values) column_bytes_ += value.size() * entry.count;
    if (column_bytes_ > kLargestSceneColumns) {
      stop(*entry.json, absl::StrCat("the components take too much room; the limit for a scene is ",
                                     kLargestSceneColumns >> 20U, " MiB"));
    }
  }

  Values read_values(const Json::Value& owner, const std::string& key, v1::Role role) {
    Values values;
    const Json::Value& json = owner[key];
    if (json.isNull()) return values;
    if (!expect(json.isObject(), json, key.c_str(), R"({ "Type": {...}, ... })")) return values;
    for (auto item = json.begin(); item != json.end(); ++item) {
      const v1::Type* type = find_type(item.name(), role, *item);
      if (type == nullptr) continue;
      const UsedType& used = use(*type);
      const auto [value, added] = values.emplace(used.position, used.default_value);
      if (!added)
        mistakes_.add(file_.place_of_key(*item), type->name() + " is here twice; keep one");
      values_.read(*type, *item, value->second);
    }
    return values;
  }

  const v1::Type* find_type(const std::string& name, v1::Role role, const Json::Value& json) {
    const auto named = names_.find(name);
    const auto fits = [&](const v1::Type* type) { return type->role() == role; };
    if (named != names_.end() && std::ranges::count_if(named->second, fits) == 1) {
      return *std::ranges::find_if(named->second, fits);
    }
    mistakes_.add(file_.place_of_key(json), explain_type(name, role));
    return nullptr;
  }

  std::string explain_type(const std::string& name, v1::Role role) const {
    std::vector<std::string> known;
    std::vector<std::string> meanings;
    for (const auto& [spelling, types] : names_) {
      for (const v1::Type* type : types) {
        if (type->role() != role) continue;
        known.push_back(spelling);
        if (spelling == name) meanings.push_back(type->name());
      }
    }
    if (!meanings.empty()) {
      return absl::StrCat(quote(name), " is ambiguous; write one of ", quote_all(meanings));
    }
    if (const auto named = names_.find(name); named != names_.end()) {
      const v1::Type& type = *named->second.front();
      if (type.role() == v1::ROLE_EVENT) return type.name() + " is an event; a scene holds none";
      return type.name() + (role == v1::ROLE_COMPONENT
                                ? R"( is a resource; move it to the scene's "resources")"
                                : R"( is a component; move it to an entry's "components")");
    }
    if (name == kParentType || name == "Parent") {
      return R"(a parent is not written as a component; give the entry "parent": "ID")";
    }
    return absl::StrCat(role == v1::ROLE_COMPONENT ? "no component " : "no resource ", quote(name),
                        "; ",
                        suggest(name, known, "add the package that declares it to game.toml"));
  }

  const UsedType& use(const v1::Type& type) {
    const auto [used, added] = used_.try_emplace(&type);
    if (added) {
      used->second = {static_cast<std::uint32_t>(snapshot_.types_size()), values_.default_of(type)};
      *snapshot_.add_types() = type;
    }
    return used->second;
  }

  std::size_t find_entry(const Json::Value& id) {
    if (!expect_id(id)) return kNoEntry;
    const std::string name = id.asString();
    const auto found = ids_.find(name);
    if (found != ids_.end() && entries_[found->second].count == 1) return found->second;
    if (found != ids_.end()) {
      mistakes_.add(file_.place(id),
                    absl::StrCat("the id ", quote(name), " names ", entries_[found->second].count,
                                 R"( entities; refer to an entry that has no "count")"));
      return kNoEntry;
    }
    std::vector<std::string> known;
    known.reserve(ids_.size());
    for (const auto& [other, entry] : ids_) known.push_back(other);
    std::ranges::sort(known);
    mistakes_.add(file_.place(id),
                  absl::StrCat("no entity has the id ", quote(name), "; ",
                               suggest(name, known, R"(give an entry that "id")")));
    return kNoEntry;
  }

  layout::EntityId entity_of(std::size_t entry) const {
    return entry == kNoEntry ? layout::kNullEntity : layout::make_entity(entries_[entry].first, 1);
  }

  void refuse_cycles() {
    std::vector<std::size_t> reached_from(entries_.size(), kNoEntry);
    for (std::size_t start = 0; start < entries_.size(); ++start) {
      std::size_t at = start;
      for (; at != kNoEntry && reached_from[at] == kNoEntry; at = entries_[at].parent) {
        reached_from[at] = start;
      }
      if (at == kNoEntry || reached_from[at] != start) continue;
      const Json::Value& json = *entries_[at].json;
      mistakes_.add(file_.place(json["parent"]),
                    quote(json["id"].asString()) +
                        R"( is its own ancestor; remove one "parent" from the cycle)");
    }
  }

  void expand(const Entry& entry) {
    if (entry.count == 0) return;
    std::vector<std::uint32_t> types;
    types.reserve(entry.values.size());
    for (const auto& [type, value] : entry.values) types.push_back(type);
    v1::Snapshot::Table*& table = tables_[types];
    if (table == nullptr) {
      table = snapshot_.add_tables();
      for (const std::uint32_t type : types) {
        table->add_types(type);
        table->add_columns();
      }
    }
    for (std::uint32_t row = 0; row < entry.count; ++row) {
      table->mutable_entities()->append(bytes_of(layout::make_entity(entry.first + row, 1)));
    }
    int position = 0;
    for (const auto& [type, value] : entry.values) {
      std::string& column = *table->mutable_columns(position++);
      for (std::uint32_t row = 0; row < entry.count; ++row) column += value;
    }
  }

  void allow_only(const Json::Value& object, const std::vector<std::string>& keys) {
    for (auto item = object.begin(); item != object.end(); ++item) {
      const std::string key = item.name();
      if (std::ranges::count(keys, key) > 0) continue;
      mistakes_.add(file_.place_of_key(*item), absl::StrCat("unknown key ", quote(key), "; ",
                                                            suggest_or_list(key, keys, "keys")));
    }
  }

  bool expect(bool holds, const Json::Value& json, const char* what, const char* wanted) {
    if (!holds) {
      mistakes_.add(file_.place(json),
                    absl::StrCat(what, " cannot be ", file_.describe(json), "; write ", wanted));
    }
    return holds;
  }

  bool expect_id(const Json::Value& id) {
    return expect(id.isString() || id.type() == Json::intValue || id.type() == Json::uintValue, id,
                  "an entity's id", "text in double quotes");
  }

  void stop(const Json::Value& json, const std::string& message) {
    mistakes_.add(file_.place(json), message);
    mistakes_.raise();
  }

  const JsonFile& file_;
  Mistakes& mistakes_;
  v1::Snapshot snapshot_;
  ValueReader values_;
  const v1::Type parent_ = parent_type();
  std::map<std::string, std::vector<const v1::Type*>> names_;  ///< Full and short.
  std::unordered_map<const v1::Type*, UsedType> used_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::size_t> ids_;
  std::map<std::vector<std::uint32_t>, v1::Snapshot::Table*> tables_;
  std::uint32_t entities_ = 0;
  std::uint64_t column_bytes_ = 0;
};

}  // namespace

v1::Snapshot read_scene(TextFile file, std::span<const v1::Type> types) {
  Mistakes mistakes;
  const std::optional<JsonFile> json = JsonFile::parse(std::move(file), mistakes);
  mistakes.raise();
  v1::Snapshot scene = SceneReader(*json, types, mistakes).read();
  mistakes.raise();
  return scene;
}

}  // namespace holm::tools
