#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include "holm/data/builtin.hpp"
#include "holm/data/entity.hpp"
#include "holm/system/detail/callable.hpp"
#include "holm/system/detail/parameter.hpp"
#include "holm/world/detail/recorder.hpp"
#include "holm/world/spawned.hpp"
#include "holm/world/transaction.hpp"

namespace holm {
namespace detail {
class Run;
}

/// A system parameter, taken by reference: changes which entities and components exist.
///
/// Commands apply in order once the run has succeeded. One on a dead entity is dropped.
class Commands {
 public:
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;

  /// Returns the entity's final id, which components, events and later commands may use at once.
  template <class... Components>
  Entity spawn(const Components&... components) {
    [[maybe_unused]] const std::size_t row = add_row<layout::Op::kSpawn, Components...>();
    [[maybe_unused]] std::size_t column = 0;
    (put(recorder_.column(column++), row, components), ...);
    return spawn_ids_[spawned_++];
  }

  /// Spawns `count` entities that all have these components.
  template <class... Components>
    requires(detail::Described<Components> && ...)
  Batch spawn_batch(std::size_t count, const Components&... components) {
    const Batch batch = add_batch<Components...>(count);
    [[maybe_unused]] std::size_t column = 0;
    (fill(recorder_.column(column++), count, components), ...);
    return batch;
  }

  /// Spawns `count` entities, calling init(index, components&...) for each. The parameter types of
  /// `init` choose the components, which begin as their defaults.
  template <class Init>
    requires(!detail::Described<Init>)
  Batch spawn_batch(std::size_t count, Init init) {
    return spawn_each(count, init, detail::parameter_list<Init>());
  }

  /// Spawns a copy of a scene or prefab. The components are added to its first entity, or replace
  /// that entity's own. Throws std::logic_error if the game has no scene of this name.
  template <class... Components>
  SpawnedScene spawn_scene(std::string_view name, const Components&... components) {
    const SpawnedScene scene =
        add_scene(name, detail::SignatureOf<layout::Op::kSpawnScene, Components...>::kValue);
    [[maybe_unused]] std::size_t column = 0;
    (put(recorder_.column(column++), 0, components), ...);
    return scene;
  }

  /// Its descendants go too.
  void despawn(Entity entity) {
    const std::size_t row = add_row<layout::Op::kDespawn>();
    put(recorder_.column(0), row, entity);
  }

  /// A component that the entity already has is replaced only if this system writes its type.
  template <class... Components>
    requires(sizeof...(Components) > 0)
  void add(Entity entity, const Components&... components) {
    const std::size_t row = add_row<layout::Op::kAdd, Components...>();
    put(recorder_.column(0), row, entity);
    std::size_t column = 1;
    (put(recorder_.column(column++), row, components), ...);
  }

  template <class... Components>
    requires(sizeof...(Components) > 0)
  void remove(Entity entity) {
    const std::size_t row = add_row<layout::Op::kRemove, Components...>();
    put(recorder_.column(0), row, entity);
  }

  /// The same two, for a type from Plugin::types().
  void add(Entity entity, const Values& component);
  void remove(Entity entity, const Type& component);

  /// Replaces any earlier parent. It is dropped if it would make a cycle.
  void set_parent(Entity child, Entity parent) { add(child, Parent{parent}); }
  void clear_parent(Entity child) { remove<Parent>(child); }

  /// Queues calls of manual systems, which commit together or not at all once this run's commands
  /// have applied. Returns the id that its TransactionOutcome will have, which is the same when the
  /// run is repeated.
  template <class... Calls>
  std::uint64_t transact(const Calls&... calls) {
    Transaction transaction;
    return transact(std::as_const(transaction.add(calls...)));
  }
  std::uint64_t transact(const Transaction& transaction);

 private:
  friend detail::Run;
  explicit Commands(detail::Run& run) : run_(&run) {}

  SpawnedScene add_scene(std::string_view name, const detail::Signature& signature);

  template <layout::Op Operation, class... Components>
  std::size_t add_row() {
    return recorder_.add_row(detail::SignatureOf<Operation, Components...>::kValue);
  }

  template <class... Components>
  Batch add_batch(std::size_t count) {
    detail::require_serial("holm::Commands");
    recorder_.add_record(detail::SignatureOf<layout::Op::kSpawn, Components...>::kValue, count);
    spawned_ += count;
    return {&spawn_ids_, spawned_ - count, count};
  }

  template <class Init, class Index, class... Parameters>
  Batch spawn_each(std::size_t count, Init& init, detail::TypeList<Index, Parameters...>) {
    static_assert(std::is_integral_v<Index> && (std::is_lvalue_reference_v<Parameters> && ...),
                  "holm: the callback of spawn_batch takes an index, then a reference to each "
                  "component");
    const Batch batch = add_batch<std::remove_cvref_t<Parameters>...>(count);
    // Copied, because `init` may give commands of its own.
    std::array<std::byte*, sizeof...(Parameters)> columns{};
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = recorder_.column(i);
    for (std::size_t row = 0; row < count; ++row) {
      [&](auto... components) {
        init(static_cast<Index>(row), components...);
        [[maybe_unused]] std::size_t column = 0;
        (put(columns[column++], row, components), ...);
      }(std::remove_cvref_t<Parameters>()...);
    }
    return batch;
  }

  template <class T>
  static void put(std::byte* column, std::size_t row, const T& value) {
    if constexpr (!std::is_empty_v<T>) std::memcpy(column + (row * sizeof(T)), &value, sizeof(T));
  }

  template <class T>
  static void fill(std::byte* column, std::size_t rows, const T value) {
    for (std::size_t row = 0; row < rows; ++row) put(column, row, value);
  }

  detail::Run* run_;
  detail::Recorder recorder_;
  detail::SpawnIds spawn_ids_;
  std::uint64_t spawned_ = 0;
};

template <>
struct detail::Bind<Commands> {
  static constexpr Parameter kParameter{ParameterKind::kCommands};
  static Commands& make(Argument argument) { return *static_cast<Commands*>(argument.data); }
};

}  // namespace holm
