// From a C++ type to its Shape, at compile time.
//
// A struct or enum is described by an overload of holm_describe(Tag<T>), which the macros of
// declare.hpp and the generated <deps/...> headers define.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <string_view>
#include <type_traits>

#include "holm/data/entity.hpp"
#include "holm/data/list.hpp"
#include "holm/data/string.hpp"
#include "holm/data/type.hpp"

/// Brings the global namespace into the look-up of holm_describe, beside the type's own.
struct HolmGlobalNamespace;

namespace holm::detail {

template <class T, class = HolmGlobalNamespace>
struct Tag {};

/// A name with a dot is "package.Name". Any other is this package's, as the macro spelt it.
template <class Member, std::size_t N>
struct Description {
  Role role;
  std::string_view name;
  std::array<Member, N> members;
};

template <class Member, class... Members>
constexpr Description<Member, sizeof...(Members)> describe(Role role, std::string_view name,
                                                           const Members&... members) {
  return {role, name, {members...}};
}

template <class T>
concept Described = requires { holm_describe(Tag<T>{}); };

template <class T>
inline constexpr auto description = holm_describe(Tag<T>{});

/// Arrays and lists.
template <class T>
struct Sequence;
template <class T, std::size_t N>
struct Sequence<T[N]> {
  using Element = T;
  static constexpr std::uint32_t kCount = N;
};
template <class T, std::size_t N>
  requires(N > 0)
struct Sequence<std::array<T, N>> : Sequence<T[N]> {};
template <class T>
  requires(alignof(T) <= layout::kHandleUnit)
struct Sequence<List<T>> {
  using Element = T;
  static constexpr std::uint32_t kCount = 0;
};

/// Whether a field may have the type T.
template <class T>
constexpr bool storable() {
  if constexpr (requires { Sequence<T>::kCount; }) {
    return storable<typename Sequence<T>::Element>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    return sizeof(T) <= 8;
  } else {
    return std::is_same_v<T, Entity> || std::is_same_v<T, String> ||
           (Described<T> && !std::is_empty_v<T>);
  }
}

/// A tag takes no space in the world, although C++ gives it a byte.
template <class T>
inline constexpr std::uint32_t stored_size = std::is_empty_v<T> ? 0 : sizeof(T);

template <class T>
constexpr Shape make_shape();

template <class T>
inline constexpr Shape shape_of = make_shape<T>();

/// Makes a struct's default known to the SDK before main() begins.
struct StructDefault {
  StructDefault(const Shape& shape, void (*make)(void* storage));
};

template <class T>
StructDefault register_default() {
  return {shape_of<T>, [](void* storage) { ::new (storage) T(); }};
}

template <class T>
inline const StructDefault struct_default = register_default<T>();

template <class T>
constexpr Shape make_shape() {
  Shape shape{.size = stored_size<T>};
  if constexpr (std::is_same_v<T, bool>) {
    shape.kind = Kind::kBool;
  } else if constexpr (std::is_integral_v<T>) {
    const auto first = static_cast<int>(std::is_signed_v<T> ? Kind::kI8 : Kind::kU8);
    shape.kind = static_cast<Kind>(first + std::countr_zero(sizeof(T)));
  } else if constexpr (std::is_floating_point_v<T>) {
    shape.kind = sizeof(T) == 4 ? Kind::kF32 : Kind::kF64;
  } else if constexpr (std::is_same_v<T, Entity>) {
    shape.kind = Kind::kEntity;
  } else if constexpr (std::is_same_v<T, String>) {
    shape.kind = Kind::kString;
  } else if constexpr (requires { Sequence<T>::kCount; }) {
    shape.kind = Sequence<T>::kCount == 0 ? Kind::kList : Kind::kArray;
    shape.element = &shape_of<typename Sequence<T>::Element>;
    shape.count = Sequence<T>::kCount;
  } else if constexpr (Described<T> && std::is_enum_v<T>) {
    using Integer = std::underlying_type_t<T>;
    shape.kind = Kind::kEnum;
    shape.element =
        &shape_of<std::conditional_t<std::is_same_v<Integer, bool>, std::uint8_t, Integer>>;
    shape.enumerators = description<T>.members;
    shape.name = description<T>.name;
  } else if constexpr (Described<T>) {
    shape.fields = description<T>.members;
    shape.name = description<T>.name;
    if constexpr (std::is_default_constructible_v<T>) static_cast<void>(&struct_default<T>);
  }
  return shape;
}

template <class T>
constexpr Field field(std::string_view name, std::size_t offset) {
  return {name, static_cast<std::uint32_t>(offset), &shape_of<std::remove_reference_t<T>>};
}

template <std::size_t N>
constexpr bool repeats_a_field(const std::array<Field, N>& fields) {
  for (std::size_t i = 0; i < N; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (fields[i].offset == fields[j].offset) return true;
    }
  }
  return false;
}

/// The bytes of T that `fields` do not cover.
template <class T, std::size_t N>
constexpr std::size_t uncovered(const std::array<Field, N>& fields) {
  std::size_t covered = 0;
  for (const Field& one : fields) covered += one.shape->size;
  return covered < stored_size<T> ? stored_size<T> - covered : 0;
}

/// Whether a range that `fields` do not cover is too long to be padding. This finds the missing
/// fields of a base class, which counting members cannot.
template <class T, std::size_t N>
constexpr bool has_gap(const std::array<Field, N>& fields) {
  const auto gap_after = [&](std::size_t end) {
    std::size_t next = stored_size<T>;
    for (const Field& one : fields) {
      if (one.offset >= end && one.offset < next) next = one.offset;
    }
    return next - end;
  };
  for (const Field& one : fields) {
    if (gap_after(one.offset + one.shape->size) >= alignof(T)) return true;
  }
  return gap_after(0) > 0;
}

/// Makes a type of the game known to the SDK before main() begins.
struct TypeEntry {
  TypeEntry(const Shape& type_shape, Role type_role, void (*construct)(void*));
  /// For a type that only the catalogue has.
  TypeEntry(const Type& type, std::uint32_t type_id)
      : shape(type.shape), role(type.role), make_default(nullptr), id(type_id) {}

  const Shape* shape;
  Role role;
  void (*make_default)(void* storage);
  std::uint32_t id = 0;  ///< Its index in the catalogue, once the kernel has sent that.
};

/// Exists only where it is used, so a plugin imports just the types that it needs.
template <class T>
inline TypeEntry entry{shape_of<T>, description<T>.role,
                       [](void* storage) { ::new (storage) T(); }};

/// Attaches an attribute, or transience, to a struct or one of its fields before main() begins.
struct Annotation {
  Annotation(const Shape& shape, std::string_view field_name, Attribute attribute);
  explicit Annotation(const Shape& transient_shape);
};

/// Gives former names to a type, or to one of its fields or enumerators, before main() begins.
struct Renaming {
  Renaming(const Shape& shape, std::string_view member,
           std::initializer_list<std::string_view> former_names);
};

template <class T>
constexpr Role role_of() {
  if constexpr (Described<T>) {
    return description<T>.role;
  } else {
    return Role::kNone;
  }
}

/// The entry of a type that is used in the role `Wanted`.
template <class T, Role Wanted>
constexpr const TypeEntry* entry_as() {
  constexpr Role kActual = role_of<T>();
  if constexpr (kActual == Wanted) {
    return &entry<T>;
  } else if constexpr (Wanted == Role::kComponent) {
    static_assert(kActual != Role::kEvent,
                  "holm: an event is used as a component; use holm::Reader or holm::Writer");
    static_assert(kActual != Role::kResource,
                  "holm: a resource is used as a component; use holm::Resource");
    static_assert(kActual != Role::kNone,
                  "holm: this type is not a component; declare it with HOLM_COMPONENT");
  } else if constexpr (Wanted == Role::kResource) {
    static_assert(kActual == Wanted,
                  "holm: this type is not a resource; declare it with HOLM_RESOURCE");
  } else if constexpr (Wanted == Role::kMessage) {
    static_assert(kActual == Wanted,
                  "holm: the argument and the answer of a manual system are messages; declare this "
                  "type with HOLM_MESSAGE");
  } else {
    static_assert(kActual == Wanted, "holm: this type is not an event; declare it with HOLM_EVENT");
  }
  return nullptr;
}

}  // namespace holm::detail
