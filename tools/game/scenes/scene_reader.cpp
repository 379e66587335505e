#include "tools/game/scenes/scene_reader.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "tools/game/scenes/scene_assembly.hpp"
#include "tools/game/values/value_reader.hpp"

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
  SceneReader(const JsonFile& file, const TypeNames& types, const FindPrefab& find_prefab,
              ErrorList& errors)
      : file_(file),
        types_(types),
        find_prefab_(find_prefab),
        errors_(errors),
        values_(
            file, [this](const Json::Value& id) { return find_target(id).entity; },
            *assembly_.snapshot().mutable_heap(), errors) {}

  CompiledScene read() {
    const Json::Value& root = file_.root();
    if (!expect(root.isObject(), root, "a scene", R"({ "entities": [...] })")) return {};
    static const std::vector<std::string> kKeys{"entities", "resources"};
    allow_only(root, kKeys);
    const Json::Value& entities = root["entities"];
    if (expect(entities.isArray() || entities.isNull(), entities, R"("entities")", "a list")) {
      for (const Json::Value& json : entities) number(json);
    }
    for (Entry& entry : entries_) encode(entry);
    Values resources;
    read_values(root, "resources", v1::ROLE_RESOURCE, resources);
    for (auto& [type, value] : resources) {
      v1::Snapshot::Resource& resource = *assembly_.snapshot().add_resources();
      resource.set_type(type);
      resource.set_value(std::move(value));
    }
    refuse_cycles();
    // Only now does `count` cost anything, so a scene with an error is refused quickly.
    errors_.raise();
    for (const Entry& entry : entries_) {
      if (assembly_.add(entry.values, entry.prefab_template, entry.first, entry.size(),
                        entry.count))
        continue;
      stop(*entry.json,
           absl::StrCat("the strings and lists take too much room; the limit for a scene is ",
                        kLargestSceneHeap >> 20U, " MiB"));
    }
    CompiledScene scene{std::move(assembly_.snapshot()), static_cast<std::uint32_t>(entities_),
                        names()};
    for (const auto& [name, index] : scene.names) scene.name_bytes += name.size();
    return scene;
  }

 private:
  using Values = SceneAssembly::Values;

  struct Entry {
    const Json::Value* json = nullptr;
    std::uint32_t first = 0;  ///< The index of its first entity.
    std::uint32_t count = 1;
    const CompiledScene* prefab = nullptr;
    const SceneAssembly::PrefabTemplate* prefab_template = nullptr;
    std::size_t parent = kNoEntry;
    Values values;  ///< With a prefab, those of its root.

    /// The entities in each of its `count` copies.
    [[nodiscard]] std::uint32_t size() const { return prefab != nullptr ? prefab->size : 1; }
  };

  /// What an id names.
  struct Target {
    std::size_t entry = kNoEntry;
    layout::EntityId entity = layout::kNullEntity;
  };

  // Gives the entry its entities, so that entries above it can refer to it too.
  void number(const Json::Value& json) {
    if (!expect(json.isObject(), json, "an entry", R"({ "components": {...} })")) return;
    static const std::vector<std::string> kKeys{"id", "parent", "prefab", "count", "components"};
    allow_only(json, kKeys);
    Entry entry{.json = &json, .first = static_cast<std::uint32_t>(entities_)};
    if (const Json::Value* count = member(json, "count")) {
      const auto value = whole_number(file_, *count, kMostSceneEntities);
      expect(value.has_value(), *count, R"("count")",
             absl::StrCat("a whole number from 0 to ", kMostSceneEntities).c_str());
      entry.count = value.value_or(1);
    }
    if (const Json::Value& name = json["prefab"]; !name.isNull()) entry.prefab = find_prefab(name);
    entities_ += std::uint64_t{entry.count} * entry.size();
    if (entities_ > kMostSceneEntities) {
      stop(json, absl::StrCat("too many entities; the limit for a scene is ", kMostSceneEntities));
    }
    if (const Json::Value* id = member(json, "id"); id != nullptr && expect_id(*id)) {
      const auto [known, added] = ids_.emplace(id->asString(), entries_.size());
      if (!added) {
        const Place first = file_.place((*entries_[known->second].json)["id"]);
        errors_.add(file_.place(*id), absl::StrCat("the id ", quote(known->first), " is on line ",
                                                   first.line, " too; rename one of them"));
      }
      count_inner_ids(entry, known->first);
    }
    entries_.push_back(std::move(entry));
  }

  void count_inner_ids(const Entry& entry, const std::string& id) {
    if (entry.prefab == nullptr || entry.count != 1) return;
    id_bytes_ +=
        entry.prefab->name_bytes + (entry.prefab->names.size() * (id.size() + kIdOverhead));
    if (id_bytes_ <= kLargestSceneIds) return;
    stop(*entry.json,
         absl::StrCat("the ids within copies of prefabs take more than ", kLargestSceneIds >> 20U,
                      R"( MiB; drop the "id" of each copy that nothing refers to)"));
  }

  const CompiledScene* find_prefab(const Json::Value& name) {
    if (!expect(name.isString(), name, R"("prefab")", "a prefab's name in double quotes"))
      return nullptr;
    const auto [scene, error] = find_prefab_(name.asString());
    if (scene != nullptr && scene->size > 0) return scene;
    // A level may use one prefab a thousand times.
    if (bad_prefabs_.insert(name.asString()).second) {
      errors_.add(file_.place(name), scene == nullptr
                                         ? error
                                         : absl::StrCat("the prefab ", quote(name.asString()),
                                                        " has no entity; give it one"));
    }
    return nullptr;
  }

  void encode(Entry& entry) {
    if (entry.prefab != nullptr) {
      entry.prefab_template = &assembly_.template_of(entry.prefab->snapshot);
      entry.values = entry.prefab_template->root;
      column_bytes_ += entry.prefab_template->rest_bytes * entry.count;
    }
    read_values(*entry.json, "components", v1::ROLE_COMPONENT, entry.values);
    if (const Json::Value& id = (*entry.json)["parent"]; !id.isNull()) {
      const Target parent = find_target(id);
      entry.parent = parent.entry;
      entry.values[assembly_.use(parent_)] = bytes_of(parent.entity);
    }
    for (const auto& [type, value] : entry.values) column_bytes_ += value.size() * entry.count;
    if (column_bytes_ > kLargestSceneColumns) {
      stop(*entry.json, absl::StrCat("the components take too much room; the limit for a scene is ",
                                     kLargestSceneColumns >> 20U, " MiB"));
    }
  }

  // Lays what `owner` has under `key` over `values`.
  void read_values(const Json::Value& owner, const std::string& key, v1::Role role,
                   Values& values) {
    const Json::Value& json = owner[key];
    if (json.isNull() || !expect(json.isObject(), json, key.c_str(), R"({ "Type": {...}, ... })"))
      return;
    seen_.clear();
    for (auto item = json.begin(); item != json.end(); ++item) {
      const v1::Type* type = types_.find(item.name(), {role});
      if (type == nullptr) {
        errors_.add(file_.place_of_key(*item), explain_type(item.name(), role));
        continue;
      }
      if (std::ranges::count(seen_, type) > 0) {
        errors_.add(file_.place_of_key(*item), type->name() + " is here twice; keep one");
      }
      seen_.push_back(type);
      const std::uint32_t position = assembly_.use(*type);
      if (item->isNull() && owner.isMember("prefab")) {
        values.erase(position);
      } else {
        values_.read(*type, *item,
                     values.try_emplace(position, assembly_.default_of(position)).first->second);
      }
    }
  }

  [[nodiscard]] std::string explain_type(const std::string& name, v1::Role role) const {
    const bool wants_component = role == v1::ROLE_COMPONENT;
    if (const v1::Type* type = types_.find(name, {v1::ROLE_COMPONENT, v1::ROLE_RESOURCE})) {
      return type->name() + (wants_component
                                 ? R"( is a resource; move it to the scene's "resources")"
                                 : R"( is a component; move it to an entry's "components")");
    }
    if (types_.meanings(name).empty() && (name == kParentType || name == "Parent")) {
      return R"(a parent is not written as a component; give the entry "parent": "ID")";
    }
    return types_.explain(name, {role});
  }

  Target find_target(const Json::Value& id) {
    if (!expect_id(id)) return {};
    const std::string name = id.asString();
    const auto found =
        ids_.contains(name) ? ids_.find(name) : ids_.find(name.substr(0, name.find('/')));
    if (found != ids_.end()) {
      const Entry& entry = entries_[found->second];
      if (entry.count != 1) {
        errors_.add(file_.place(id),
                    absl::StrCat("the id ", quote(found->first), " names ", entry.count,
                                 R"( entities; refer to an entry that has no "count")"));
        return {};
      }
      if (found->first == name) return {found->second, layout::make_entity(entry.first, 1)};
      const std::string inner = name.substr(found->first.size() + 1);
      if (entry.prefab != nullptr && entry.prefab->names.contains(inner)) {
        return {found->second, layout::make_entity(entry.first + entry.prefab->names.at(inner), 1)};
      }
    }
    std::vector<std::string> known;
    known.reserve(ids_.size());
    for (const auto& [other, entry] : ids_) known.push_back(other);
    if (found != ids_.end() && entries_[found->second].prefab != nullptr) {
      for (const auto& [inner, index] : entries_[found->second].prefab->names)
        known.push_back(absl::StrCat(found->first, "/", inner));
    }
    std::ranges::sort(known);
    errors_.add(file_.place(id), absl::StrCat("no entity has the id ", quote(name), "; ",
                                              suggest(name, known, R"(give an entry that "id")")));
    return {};
  }

  [[nodiscard]] std::map<std::string, std::uint32_t> names() const {
    std::map<std::string, std::uint32_t> names;
    for (const auto& [id, position] : ids_) {
      const Entry& entry = entries_[position];
      if (entry.count != 1) continue;
      names[id] = entry.first;
      if (entry.prefab == nullptr) continue;
      for (const auto& [inner, index] : entry.prefab->names)
        names.emplace(absl::StrCat(id, "/", inner), entry.first + index);
    }
    return names;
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
      errors_.add(file_.place(json["parent"]),
                  quote(json["id"].asString()) +
                      R"( is its own ancestor; remove one "parent" from the cycle)");
    }
  }

  void allow_only(const Json::Value& object, const std::vector<std::string>& keys) {
    for (auto item = object.begin(); item != object.end(); ++item) {
      const std::string key = item.name();
      if (std::ranges::count(keys, key) > 0) continue;
      errors_.add(file_.place_of_key(*item), absl::StrCat("unknown key ", quote(key), "; ",
                                                          suggest_or_list(key, keys, "keys")));
    }
  }

  bool expect(bool holds, const Json::Value& json, const char* what, const char* wanted) {
    if (!holds) {
      errors_.add(file_.place(json),
                  absl::StrCat(what, " cannot be ", file_.describe(json), "; write ", wanted));
    }
    return holds;
  }

  bool expect_id(const Json::Value& id) {
    return expect(id.isString() || id.type() == Json::intValue || id.type() == Json::uintValue, id,
                  "an entity's id", "text in double quotes");
  }

  void stop(const Json::Value& json, const std::string& message) {
    errors_.add(file_.place(json), message);
    errors_.raise();
  }

  const JsonFile& file_;
  const TypeNames& types_;
  const FindPrefab& find_prefab_;
  ErrorList& errors_;
  SceneAssembly assembly_;
  ValueReader values_;
  const v1::Type parent_ = parent_type();
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::size_t> ids_;
  std::set<std::string> bad_prefabs_;
  std::vector<const v1::Type*> seen_;  ///< In the object at hand.
  std::uint64_t entities_ = 0;
  std::uint64_t column_bytes_ = 0;
  std::uint64_t id_bytes_ = 0;
};

}  // namespace

CompiledScene read_scene(TextFile file, const TypeNames& types, const FindPrefab& find_prefab) {
  ErrorList errors;
  const std::optional<JsonFile> json = JsonFile::parse(std::move(file), errors);
  errors.raise();
  CompiledScene scene = SceneReader(*json, types, find_prefab, errors).read();
  errors.raise();
  return scene;
}

}  // namespace holm::tools
