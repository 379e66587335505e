#include "stored_ids.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <unordered_map>

#include "content_files.hpp"
#include "effect_lists.hpp"

namespace content = holm::content;

namespace {

const holm::Shape& innermost(const holm::Shape& shape) {
  const bool has_elements = shape.kind == holm::Kind::kList || shape.kind == holm::Kind::kArray;
  return has_elements ? innermost(*shape.element) : shape;
}

bool leads_to_text(const holm::Shape& shape, std::span<const std::string> path) {
  if (path.empty()) return innermost(shape).kind == holm::Kind::kString;
  const holm::Field* field = innermost(shape).field(path.front());
  return field != nullptr && leads_to_text(*field->shape, path.subspan(1));
}

void find_effects(const holm::Shape& shape, StoredIds::Path& path,
                  std::map<StoredIds::Path, StoredIds::Rules>& found) {
  if (innermost(shape).name == "content.Effect") {
    found.try_emplace(path);
    return;
  }
  for (const holm::Field& field : innermost(shape).fields) {
    path.emplace_back(field.name);
    find_effects(*field.shape, path, found);
    path.pop_back();
  }
}

// The SDK has no assignment of a whole struct. Handles stay good when they are copied.
void assign_bytes(const holm::Value& target, const void* source) {
  const std::span<const std::byte> bytes = target.bytes();
  std::memcpy(const_cast<std::byte*>(bytes.data()), source, bytes.size());
}

/// Changes one field, in any number of values.
class FieldChange {
 public:
  FieldChange(const content::Schemas& schemas, const StoredIds::Rules& rules,
              const content::NewId& new_id)
      : schemas_(schemas), rules_(rules), new_id_(new_id) {}

  void apply(const holm::Value& value, std::span<const std::string> path) {
    const holm::Kind kind = value.shape().kind;
    if (kind == holm::Kind::kList) {
      apply_to_list(value, path);
    } else if (kind == holm::Kind::kArray) {
      for (std::size_t i = 0; i < value.size(); ++i) apply(value.at(i), path);
    } else if (!path.empty()) {
      apply(value[path.front()], path.subspan(1));
    } else if (kind == holm::Kind::kString) {
      apply_to_text(value);
    } else {
      apply_to_effect(value);
    }
  }

 private:
  // A list is replaced whole, so its handle is kept aside to read the old elements by.
  void apply_to_list(const holm::Value& list, std::span<const std::string> path) {
    if (list.size() == 0) return;
    std::array<std::byte, sizeof(holm::List<char>)> handle{};
    std::ranges::copy(list.bytes(), handle.begin());
    const holm::Value old(list.shape(), handle.data(), false);
    list.set_list(old.size(), [&](std::size_t i, const holm::Value& element) {
      assign_bytes(element, old.at(i).bytes().data());
      apply(element, path);
    });
  }

  void apply_to_text(const holm::Value& value) {
    const auto [known, is_new] = texts_.try_emplace(std::string(value.as_text()));
    auto& [before, after] = *known;
    if (is_new) after = content::with_new_ids(before, rules_, schemas_, new_id_);
    if (after != before) value.set_text(after);
  }

  void apply_to_effect(const holm::Value& value) try {
    Effect effect;
    std::memcpy(static_cast<void*>(&effect), value.bytes().data(), sizeof(effect));
    const auto [known, is_new] =
        texts_.try_emplace(content::canonical_text(json_from(schemas_, {effect})));
    auto& [before, after] = *known;
    if (is_new) after = content::effects_with_new_ids(before, schemas_, new_id_);
    if (after != before) assign_bytes(value, effects_from(schemas_, parse(after)).data());
  } catch (const std::invalid_argument&) {
    // Whoever applies such an effect is told what is wrong with it.
    return;
  }

  const content::Schemas& schemas_;
  const StoredIds::Rules& rules_;
  const content::NewId& new_id_;
  std::unordered_map<std::string, std::string> texts_;
};

}  // namespace

StoredIds::StoredIds(const holm::Plugin& plugin, const content::Schemas& schemas)
    : schemas_(schemas) {
  for (const holm::Type& type : plugin.types()) {
    const bool is_resource = type.role == holm::Role::kResource;
    const bool is_from_files = type.transient && type.name.starts_with("content.");
    if (is_from_files || (!is_resource && type.role != holm::Role::kComponent)) continue;
    Holder holder{&type};
    Path path;
    find_effects(*type.shape, path, holder.fields);
    for (const auto& rule : schemas.rules) {
      if (rule->scope == content::ReferenceRule::Scope::kType && rule->subject == type.name &&
          rule->mark != content::Shape::Kind::kAsset && leads_to_text(*type.shape, rule->field))
        holder.fields[rule->field].push_back(rule.get());
    }
    if (!holder.fields.empty()) (is_resource ? resources_ : components_).push_back(holder);
  }
}

void StoredIds::add_access(holm::SystemOptions& options) const {
  for (const Holder& each : components_)
    options.queries.push_back(holm::Terms().write(each.type->name));
  for (const Holder& each : resources_)
    options.resources.push_back({std::string(each.type->name), holm::Access::kWrite});
}

void StoredIds::change(const content::NewId& new_id, std::span<const holm::UntypedQuery> queries,
                       holm::UntypedResources resources) const {
  for (std::size_t i = 0; i < components_.size(); ++i) {
    for (const auto& field : components_[i].fields) {
      FieldChange field_change(schemas_, field.second, new_id);
      queries[i].each([&](holm::Row row) { field_change.apply(row[0], field.first); });
    }
  }
  const std::span<const holm::Value> values = resources.last(resources_.size());
  for (std::size_t i = 0; i < resources_.size(); ++i) {
    for (const auto& [path, rules] : resources_[i].fields)
      FieldChange(schemas_, rules, new_id).apply(values[i], path);
  }
}
