#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

#include "data/packing.hpp"
#include "data/type_names.hpp"
#include "holm/suggestion.hpp"
#include "holm/testing.hpp"
#include "testing/kernel.hpp"

namespace holm {
namespace {

using detail::TypedValue;
using detail::TypeEntry;
using Result = v1::PostReply::Result;

std::string variable(const char* name) {
  if (const char* value = std::getenv(name)) return value;
  throw std::runtime_error(absl::StrCat(name, " is not set; run the tests with `holm test`"));
}

std::string text_of(Entity entity) {
  return absl::StrCat(entity.index(), "v", entity.generation());
}

void pack(TypedValue value, v1::Values& values) {
  values.set_data(detail::pack_value(*value.type->shape, value.data, *values.mutable_heap()));
}

void unpack(const TypeEntry* type, std::string_view values, std::size_t row,
            const v1::Snapshot& snapshot, void* value) {
  detail::unpack_value(*type->shape, values.substr(row * type->shape->size), snapshot.heap(),
                       value);
}

std::vector<Entity> entities_of(const v1::Snapshot::Table& table) {
  std::vector<Entity> entities(table.entities().size() / sizeof(Entity));
  table.entities().copy(reinterpret_cast<char*>(entities.data()), table.entities().size());
  return entities;
}

}  // namespace

struct TestGame::State {
  State(std::initializer_list<std::string_view> systems, TypedValue options)
      : kernel(variable("HOLM_KERNEL"), make_spec(systems, options)) {
    // The first query for an event makes the kernel keep those that follow.
    std::vector<std::string> events;
    const v1::Description description = kernel.describe();
    for (const v1::Type& type : description.types()) {
      if (type.role() == v1::ROLE_EVENT) events.push_back(type.name());
    }
    kernel.query(events);
  }

  [[nodiscard]] std::string name_of(const TypeEntry* type) const { return names.of(*type->shape); }
  [[nodiscard]] std::string full_name(std::string_view system) const {
    const bool has_package = system.find('.') != std::string_view::npos;
    return (has_package ? "" : package + ".") + std::string(system);
  }

  [[nodiscard]] v1::GameSpec make_spec(std::initializer_list<std::string_view> systems,
                                       TypedValue options) const {
    v1::GameSpec spec;
    std::ifstream file(variable("HOLM_TEST_GAME"), std::ios::binary);
    if (!file || !spec.ParseFromIstream(&file)) {
      throw std::runtime_error("HOLM_TEST_GAME names no game; run the tests with `holm test`");
    }

    // It comes with every system disabled.
    auto& disabled = *spec.mutable_overrides();
    std::vector<std::string> known;
    for (const v1::SystemOverride& change : disabled) known.push_back(change.system());
    if (systems.size() == 0) disabled.Clear();
    for (const std::string_view system : systems) {
      const std::string name = full_name(system);
      if (std::ranges::find(known, name) == known.end()) {
        throw std::runtime_error(absl::StrCat(
            "no system \"", name, "\" runs by the tick or the frame", suggestion(name, known)));
      }
      const auto is_named = [&](const v1::SystemOverride& one) { return one.system() == name; };
      disabled.erase(std::remove_if(disabled.begin(), disabled.end(), is_named), disabled.end());
    }

    for (v1::PluginSpec& plugin : *spec.mutable_plugins()) {
      if (options.type == nullptr || !name_of(options.type).starts_with(plugin.name() + ".")) {
        continue;
      }
      plugin.clear_options();
      pack(options, *plugin.mutable_options());
    }
    return spec;
  }

  void apply(const v1::PostRequest& request) {
    const v1::PostReply reply = kernel.post(request);
    for (const Result& result : reply.results()) {
      if (result.kind() != Result::KIND_APPLIED) throw std::runtime_error(result.reason());
    }
  }

  std::string package = variable("HOLM_PACKAGE");
  detail::TypeNames names{package};
  detail::TestKernel kernel;
};

TestGame::TestGame(std::initializer_list<std::string_view> systems, TypedValue options)
    : state_(std::make_unique<State>(systems, options)) {}

TestGame::~TestGame() = default;

// A posted spawn neither tells its id nor keeps references, so the components follow it.
Entity TestGame::spawn_values(std::span<const TypedValue> components) {
  const auto bare_entities = [this] {
    const v1::Snapshot world = state_->kernel.query({});
    std::vector<Entity> found;
    for (const v1::Snapshot::Table& table : world.tables()) {
      if (table.types().empty()) std::ranges::copy(entities_of(table), std::back_inserter(found));
    }
    return found;
  };
  const std::vector<Entity> before = bare_entities();
  v1::PostRequest request;
  const layout::EntityId any = layout::make_entity(0, 1);
  request.add_posts()->mutable_spawn()->add_tables()->set_entities(&any, sizeof(any));
  state_->apply(request);

  for (const Entity entity : bare_entities()) {
    if (is_among(entity, before)) continue;
    add_values(entity, components);
    return entity;
  }
  throw std::runtime_error("a frame system took the new entity before it had its components");
}

void TestGame::despawn(Entity entity) {
  v1::PostRequest request;
  request.add_posts()->set_despawn(entity.id());
  state_->apply(request);
}

void TestGame::add_values(Entity entity, std::span<const TypedValue> components) {
  v1::PostRequest request;
  for (const TypedValue component : components) {
    v1::Post::Add& add = *request.add_posts()->mutable_add();
    add.set_entity(entity.id());
    add.set_type(state_->name_of(component.type));
    pack(component, *add.mutable_value());
  }
  if (!components.empty()) state_->apply(request);
}

void TestGame::remove_type(Entity entity, const TypeEntry* type) {
  v1::PostRequest request;
  v1::Post::Remove& remove = *request.add_posts()->mutable_remove();
  remove.set_entity(entity.id());
  remove.set_type(state_->name_of(type));
  state_->apply(request);
}

void TestGame::set_value(TypedValue resource) {
  v1::PostRequest request;
  v1::Post::Set& set = *request.add_posts()->mutable_set();
  set.set_type(state_->name_of(resource.type));
  pack(resource, *set.mutable_value());
  state_->apply(request);
}

void TestGame::send_value(TypedValue event) {
  v1::PostRequest request;
  v1::Post::Send& send = *request.add_posts()->mutable_send();
  send.set_type(state_->name_of(event.type));
  send.set_count(1);
  pack(event, *send.mutable_values());
  state_->apply(request);
}

void TestGame::step(std::uint64_t ticks) { state_->kernel.step(ticks); }

Answer<> TestGame::call_system(const detail::Callee& callee, const void* argument, void* answer) {
  v1::PostRequest request;
  v1::Transaction& transaction = *request.add_posts()->mutable_transact();
  v1::Transaction::Call& call = *transaction.add_calls();
  call.set_system(state_->full_name(callee.name));
  if (callee.argument != nullptr) {
    call.set_argument(
        detail::pack_value(*callee.argument->shape, argument, *transaction.mutable_heap()));
  }
  const Result result = state_->kernel.post(request).results(0);
  if (result.kind() == Result::KIND_REFUSED) return Answer<>(result.reason());
  if (result.kind() != Result::KIND_APPLIED) throw std::runtime_error(result.reason());
  if (callee.answer != nullptr) {
    const v1::Values& values = result.answers(0);
    detail::unpack_value(*callee.answer->shape, values.data(), values.heap(), answer);
  }
  return {};
}

bool TestGame::is_among(Entity entity, std::span<const Entity> all) {
  return std::ranges::find(all, entity) != all.end();
}

std::vector<Entity> TestGame::entities_with(std::span<const TypeEntry* const> types) {
  std::vector<std::string> names;
  for (const TypeEntry* type : types) names.push_back(state_->name_of(type));
  const v1::Snapshot world = state_->kernel.query(names);
  std::vector<Entity> all;
  for (const v1::Snapshot::Table& table : world.tables()) {
    std::ranges::copy(entities_of(table), std::back_inserter(all));
  }
  std::ranges::sort(all, {}, &Entity::index);
  return all;
}

void TestGame::read_component(Entity entity, const TypeEntry* type, void* value) {
  const v1::Snapshot world = state_->kernel.query({state_->name_of(type)});
  for (const v1::Snapshot::Table& table : world.tables()) {
    const std::vector<Entity> entities = entities_of(table);
    const auto found = std::ranges::find(entities, entity);
    if (found == entities.end()) continue;
    unpack(type, table.columns(0), found - entities.begin(), world, value);
    return;
  }
  throw std::runtime_error(absl::StrCat("the entity ", text_of(entity),
                                        alive(entity) ? " has no " : " is dead, so it has no ",
                                        state_->name_of(type)));
}

void TestGame::read_resource(const TypeEntry* type, void* value) {
  const v1::Snapshot world = state_->kernel.query({state_->name_of(type)});
  unpack(type, world.resources(0).value(), 0, world, value);
}

void TestGame::read_events(const TypeEntry* type, void* list, void* (*append)(void*)) {
  const v1::Snapshot world = state_->kernel.query({state_->name_of(type)});
  for (const v1::Snapshot::Backlog& backlog : world.backlogs()) {
    for (std::size_t row = 0; row < backlog.count(); ++row) {
      unpack(type, backlog.values(), row, world, append(list));
    }
  }
}

}  // namespace holm
