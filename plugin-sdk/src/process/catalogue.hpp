#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/packing.hpp"
#include "holm/data/type.hpp"
#include "holm/world/detail/recorder.hpp"

namespace holm::v1 {
class Shape;
class Type;
class Welcome;
}  // namespace holm::v1

namespace holm::detail {

/// A scene or prefab that systems can spawn.
struct Scene {
  std::string name;
  std::uint32_t id = 0;
  std::size_t size = 0;
  std::map<std::string, std::size_t, std::less<>> indices;  ///< Of the entities that have names.

  /// Throws std::logic_error if no entity has the name.
  [[nodiscard]] std::size_t index_of(std::string_view entity) const;
};

/// What commands and events need of a type that the plugin was not compiled against.
struct UntypedEntry {
  UntypedEntry(const Type& described, std::uint32_t id) : entry(described, id) {}
  UntypedEntry(const UntypedEntry&) = delete;
  UntypedEntry& operator=(const UntypedEntry&) = delete;

  TypeEntry entry;
  const TypeEntry* type = &entry;
  Signature add{layout::Op::kAdd, {&type, 1}};
  Signature remove{layout::Op::kRemove, {&type, 1}};
};

/// What the kernel's Welcome says of the game: every type, by id, its scenes, and the options.
class Catalogue {
 public:
  /// The descriptions point into `welcome`, which must outlive them. It is made before the first
  /// run, so the strings and lists of the options last.
  Catalogue(std::string_view package, const v1::Welcome& welcome);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  [[nodiscard]] const std::string& package() const { return package_; }
  [[nodiscard]] std::span<const Type> types() const { return types_; }
  [[nodiscard]] const Type* find(std::string_view name) const;

  /// Throws std::logic_error if the game has no such type.
  [[nodiscard]] std::uint32_t id_of(std::string_view name) const;

  [[nodiscard]] const v1::Type& description(std::uint32_t type) const;
  /// `type` is one of types().
  [[nodiscard]] const UntypedEntry& entry(const Type& type) const {
    return entries_.at(&type - types_.data());
  }

  /// "package.system", for a system that may be named within this package.
  [[nodiscard]] std::string full_name(std::string_view system) const;

  [[nodiscard]] bool has_scene(std::string_view name) const { return scenes_.contains(name); }
  /// Throws std::logic_error if the game has no such scene.
  [[nodiscard]] const Scene& scene(std::string_view name) const;

  /// Throws std::logic_error unless `shape` is that of the package's own options.
  [[nodiscard]] const void* options(const Shape& shape) const;
  [[nodiscard]] std::uint32_t tick_rate() const;
  [[nodiscard]] bool is_headless() const;

 private:
  void read_scenes();
  void read_options();
  const Shape* read_shape(const v1::Shape& message);
  template <class Message>
  std::span<const Attribute> read_attributes(const Message& message);

  std::string package_;
  const v1::Welcome* welcome_;
  std::map<std::string, Scene, std::less<>> scenes_;
  const Shape* options_shape_ = nullptr;
  ValueStorage options_;
  std::vector<Type> types_;
  std::deque<UntypedEntry> entries_;
  // What the descriptions point at. A deque never moves its elements.
  std::deque<Shape> shapes_;
  std::deque<std::vector<Field>> fields_;
  std::deque<std::vector<Enumerator>> enumerators_;
  std::deque<std::vector<Attribute>> attributes_;
};

}  // namespace holm::detail
