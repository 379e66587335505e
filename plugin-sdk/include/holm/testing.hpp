// For a package's unit tests, which `holm test` builds and runs. It suits any test framework.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "holm/holm.hpp"

namespace holm {

/// A real kernel with an empty world, which runs the package and its dependencies as processes.
///
/// Time passes only in step(). Every other method has taken effect when it returns. Each throws
/// std::runtime_error if the kernel refuses, and so does one in which a system fails, with what the
/// kernel reported. Strings and lists that they give last as long as the process.
class TestGame {
 public:
  /// Of the systems that run by the tick or the frame, only `systems` do, or all if none is named.
  /// They are "package.system", or "system" within this package. Hooks and manual systems stay.
  explicit TestGame(std::initializer_list<std::string_view> systems = {}) : TestGame(systems, {}) {}

  /// The same, with a package's options in place of those that the game gives it.
  template <class Options>
    requires(detail::role_of<Options>() == Role::kOptions)
  TestGame(std::initializer_list<std::string_view> systems, const Options& options)
      : TestGame(systems, detail::typed<Role::kOptions>(options)) {}

  TestGame(const TestGame&) = delete;
  TestGame& operator=(const TestGame&) = delete;
  ~TestGame();

  template <class... Components>
  Entity spawn(const Components&... components) {
    return spawn_values(std::array<detail::TypedValue, sizeof...(Components)>{
        detail::typed<Role::kComponent>(components)...});
  }
  void despawn(Entity entity);

  /// Replaces a component that the entity has.
  template <class Component>
  void add(Entity entity, const Component& component) {
    add_values(entity, std::array{detail::typed<Role::kComponent>(component)});
  }
  template <class Component>
  void remove(Entity entity) {
    remove_type(entity, detail::entry_as<Component, Role::kComponent>());
  }
  template <class R>
  void set(const R& resource) {
    set_value(detail::typed<Role::kResource>(resource));
  }
  /// Its readers see it in the next tick.
  template <class E>
  void send(const E& event) {
    send_value(detail::typed<Role::kEvent>(event));
  }

  void step(std::uint64_t ticks = 1);

  /// Runs a manual system as a transaction of its own. There is no answer if it refuses.
  template <class S>
    requires detail::is_call<S>
  Answer<typename S::Answer> call(const S& invocation) {
    if constexpr (std::is_void_v<typename S::Answer>) {
      return call_system(detail::callee<S>, &invocation.argument, nullptr);
    } else {
      typename S::Answer answer{};
      Answer<> outcome = call_system(detail::callee<S>, &invocation.argument, &answer);
      return {std::move(outcome), answer};
    }
  }

  /// The entities that have all the components, in order of index.
  template <class... Components>
  [[nodiscard]] std::vector<Entity> entities() {
    return entities_with(std::array<const detail::TypeEntry*, sizeof...(Components)>{
        detail::entry_as<Components, Role::kComponent>()...});
  }
  [[nodiscard]] bool alive(Entity entity) { return has<>(entity); }
  template <class... Components>
  [[nodiscard]] bool has(Entity entity) {
    return is_among(entity, entities<Components...>());
  }

  /// Throws if the entity lacks the component.
  template <class Component>
  [[nodiscard]] Component get(Entity entity) {
    Component value{};
    read_component(entity, detail::entry_as<Component, Role::kComponent>(), &value);
    return value;
  }
  template <class R>
  [[nodiscard]] R resource() {
    R value{};
    read_resource(detail::entry_as<R, Role::kResource>(), &value);
    return value;
  }

  /// Those sent since the last call for this type, or else since the start hooks, oldest first.
  template <class E>
  [[nodiscard]] std::vector<E> events() {
    std::vector<E> all;
    read_events(detail::entry_as<E, Role::kEvent>(), &all, [](void* list) -> void* {
      return &static_cast<std::vector<E>*>(list)->emplace_back();
    });
    return all;
  }

 private:
  struct State;

  TestGame(std::initializer_list<std::string_view> systems, detail::TypedValue options);

  Entity spawn_values(std::span<const detail::TypedValue> components);
  void add_values(Entity entity, std::span<const detail::TypedValue> components);
  void remove_type(Entity entity, const detail::TypeEntry* type);
  void set_value(detail::TypedValue resource);
  void send_value(detail::TypedValue event);
  Answer<> call_system(const detail::Callee& callee, const void* argument, void* answer);

  static bool is_among(Entity entity, std::span<const Entity> all);
  std::vector<Entity> entities_with(std::span<const detail::TypeEntry* const> types);
  void read_component(Entity entity, const detail::TypeEntry* type, void* value);
  void read_resource(const detail::TypeEntry* type, void* value);
  void read_events(const detail::TypeEntry* type, void* list, void* (*append)(void* list));

  std::unique_ptr<State> state_;
};

}  // namespace holm
