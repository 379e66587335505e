#include "kernel/world/registry.hpp"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "holm/suggestion.hpp"
#include "kernel/world/storage/heap.hpp"

namespace holm::ecs {

namespace {

absl::Status check_nested_defaults(const Shape& shape) {
  absl::Status status;
  if (!shape.default_value.empty()) {
    status = shape.default_value.size() == shape.size
                 ? check_local(ValueLayout(shape), shape.default_value, shape.default_heap)
                 : absl::InvalidArgumentError("a struct whose default has the wrong size");
  }
  for (const Field& field : shape.fields) status.Update(check_nested_defaults(field.shape));
  for (const Shape& element : shape.element) status.Update(check_nested_defaults(element));
  return status;
}

}  // namespace

Registry::Registry() {
  const Shape entity{.kind = Kind::kEntity, .size = 8};
  const Shape text{.kind = Kind::kString, .size = sizeof(Handle)};
  const Shape result{.kind = Kind::kEnum,
                     .size = 4,
                     .element = {{Kind::kU32, 4}},
                     .enumerators = {{"committed", 0}, {"refused", 1}, {"failed", 2}},
                     .name = "holm.TransactionResult"};
  const Shape save{.size = sizeof(SaveInfo),
                   .fields = {{"path", offsetof(SaveInfo, path), text},
                              {"label", offsetof(SaveInfo, label), text},
                              {"picture", offsetof(SaveInfo, picture), text},
                              {"reason", offsetof(SaveInfo, reason), text},
                              {"time", offsetof(SaveInfo, time), {Kind::kI64, 8}},
                              {"tick", offsetof(SaveInfo, tick), {Kind::kU64, 8}}},
                   .name = "holm.SaveInfo"};
  const auto list_of = [](const Shape& element) {
    return Shape{.kind = Kind::kList, .size = sizeof(Handle), .element = {element}};
  };
  const auto declare = [&](const char* name, Role role, std::uint32_t size,
                           std::vector<Field> fields) {
    add({.name = name, .role = role, .shape = {.size = size, .fields = std::move(fields)}})
        .IgnoreError();
  };
  const auto declare_outcome = [&](const char* name, const char* subject, const char* succeeded) {
    declare(name, Role::kEvent, sizeof(Outcome),
            {{subject, offsetof(Outcome, subject), text},
             {"reason", offsetof(Outcome, reason), text},
             {succeeded, offsetof(Outcome, succeeded), {Kind::kBool, 1}}});
  };

  // In the order of their ids.
  declare("holm.Parent", Role::kComponent, 8, {{"entity", 0, entity}});
  declare("holm.TransactionOutcome", Role::kEvent, sizeof(TransactionOutcome),
          {{"id", offsetof(TransactionOutcome, id), {Kind::kU64, 8}},
           {"result", offsetof(TransactionOutcome, result), result},
           {"caller", offsetof(TransactionOutcome, caller), text},
           {"system", offsetof(TransactionOutcome, system), text},
           {"reason", offsetof(TransactionOutcome, reason), text}});
  declare_outcome("holm.SaveOutcome", "path", "saved");
  declare_outcome("holm.LoadOutcome", "path", "loaded");
  declare("holm.SaveList", Role::kEvent, 16, {{"folder", 0, text}, {"saves", 8, list_of(save)}});
  declare("holm.SceneChanging", Role::kEvent, 12,
          {{"scene", 0, text}, {"seconds", 8, {Kind::kF32, 4}}});
  declare_outcome("holm.SceneOutcome", "scene", "changed");
  declare("holm.Children", Role::kComponent, 8, {{"entities", 0, list_of(entity)}});
}

absl::StatusOr<TypeId> Registry::add(Type type) {
  if (ids_.contains(type.name)) return absl::AlreadyExistsError(type.name + " is declared twice");
  return place(std::move(type), size());
}

absl::StatusOr<TypeId> Registry::put(Type type) {
  auto found = ids_.find(type.name);
  for (const std::string& name : type.former_names) {
    if (found == ids_.end()) found = ids_.find(name);
  }
  const TypeId id = found == ids_.end() ? size() : found->second;
  if (id < kBuiltInTypes) return absl::AlreadyExistsError(found->first + " is declared twice");
  return place(std::move(type), id);
}

absl::Status Registry::revert(TypeId id, Type type) {
  if (const auto found = ids_.find(type.name); found != ids_.end() && found->second != id)
    return absl::AlreadyExistsError(type.name + " is another type now");
  return place(std::move(type), id).status();
}

void Registry::supersede(TypeId former, TypeId type) {
  entries_[former].type.successor = entries_[type].type.name;
  entries_[former].type.transient = true;
}

absl::StatusOr<TypeId> Registry::place(Type type, TypeId id) {
  if (auto status = validate(type); !status.ok()) return status;
  if (id == kMaxTypes) {
    return absl::ResourceExhaustedError(
        absl::StrCat(type.name, " is one type too many; a game has at most ", kMaxTypes));
  }
  type.default_value.resize(type.shape.size);
  ValueLayout layout(type.shape);
  absl::Status status = check_local(layout, type.default_value, type.default_heap);
  status.Update(check_nested_defaults(type.shape));
  if (!status.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the default of ", type.name, " has ", status.message()));
  }
  if (id < size()) ids_.erase(entries_[id].type.name);
  ids_.emplace(type.name, id);
  Entry entry{std::move(type), std::move(layout)};
  if (id < size()) {
    entries_[id] = std::move(entry);
  } else {
    entries_.push_back(std::move(entry));
  }
  return id;
}

absl::StatusOr<TypeId> Registry::find(std::string_view name) const {
  if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(ids_.size());
  for (const auto& [known, id] : ids_) names.push_back(known);
  return absl::NotFoundError("no type \"" + std::string(name) + '"' + suggestion(name, names));
}

absl::StatusOr<TypeId> Registry::find(std::string_view name, Role role) const {
  absl::StatusOr<TypeId> id = find(name);
  if (!id.ok() || type(*id).role == role) return id;
  return absl::InvalidArgumentError(std::string(name) + " is no " + std::string(role_name(role)));
}

absl::StatusOr<TypeId> Registry::find_typed(std::string_view name) const {
  const std::string ending = "." + std::string(name);
  std::vector<std::string> matches;
  for (const auto& [known, id] : ids_) {
    if (known.ends_with(ending)) matches.push_back(known);
  }
  // A game's own type comes before the kernel's.
  if (matches.size() > 1) std::erase(matches, "holm" + ending);
  if (matches.size() <= 1) return find(matches.empty() ? name : matches.front());
  return absl::InvalidArgumentError('"' + std::string(name) + "\" is ambiguous; write " +
                                    absl::StrJoin(matches, " or "));
}

absl::StatusOr<TypeId> Registry::find_like(const Type& used) const {
  if (auto status = validate(used); !status.ok()) return status;
  absl::StatusOr<TypeId> id = find(used.name);
  if (!id.ok()) return id;
  if (const auto difference = layout_difference(type(*id), used)) {
    return absl::FailedPreconditionError("a stale layout: " + *difference);
  }
  return id;
}

}  // namespace holm::ecs
