// The macros that make a package's types known to the game. A header that only declares types can
// include this in place of <holm/holm.hpp>.
//
// Each goes after the type, in the type's namespace or in the global one. It may be in a header
// that several files include. The type is called "package.Name", whatever its namespace, and its
// default is what its member initialisers give.
//
// A field is a bool, an integer, a float or double, an Entity, a String, a List, a declared struct
// or enum, or a C array or std::array of any of these.
#pragma once

// Keeps these macros out of the compiler's messages, which then point at the user's line.
#pragma GCC system_header

#include "holm/data/detail/macros.hpp"

/// Data of which an entity has at most one. List every field; a struct with none is a tag.
#define HOLM_COMPONENT(T, ...) HOLM_DETAIL_DECLARE(kComponent, T, __VA_ARGS__)

/// Data of which the world has exactly one.
#define HOLM_RESOURCE(T, ...) HOLM_DETAIL_DECLARE(kResource, T, __VA_ARGS__)

/// A notification that each reader sees once.
#define HOLM_EVENT(T, ...) HOLM_DETAIL_DECLARE(kEvent, T, __VA_ARGS__)

/// The argument of a manual system, or its answer.
#define HOLM_MESSAGE(T, ...) HOLM_DETAIL_DECLARE(kMessage, T, __VA_ARGS__)

/// What a game can set for this package, which has at most one such type; see Plugin::options.
#define HOLM_OPTIONS(T, ...) HOLM_DETAIL_DECLARE(kOptions, T, __VA_ARGS__)

/// A struct that is only ever a field of other types.
#define HOLM_STRUCT(T, ...) HOLM_DETAIL_IMPORT(kNone, #T, T, __VA_ARGS__)

/// An enum that is a field of other types, and the enumerators that scenes and tools may name.
#define HOLM_ENUM(T, ...)                                                                  \
  [[maybe_unused]] constexpr auto holm_describe(::holm::detail::Tag<T>) {                  \
    return ::holm::detail::describe<::holm::Enumerator>(                                   \
        ::holm::Role::kNone, #T HOLM_DETAIL_EACH(HOLM_DETAIL_ENUMERATOR, T, __VA_ARGS__)); \
  }                                                                                        \
  static_assert(::std::is_enum_v<T>, "holm: " #T " is not an enum; use HOLM_STRUCT")

/// Leaves a declared type out of saves and the world hash.
#define HOLM_TRANSIENT(T)                                                      \
  static_assert(::holm::detail::role_of<T>() != ::holm::Role::kNone,           \
                "holm: only a component, resource or event can be transient"); \
  HOLM_DETAIL_ANNOTATE(T)

/// Labels a declared type: HOLM_ATTRIBUTE(Health, "replicated"). A value may follow the name.
#define HOLM_ATTRIBUTE(T, ...)                                                    \
  static_assert(::holm::detail::role_of<T>() != ::holm::Role::kNone,              \
                "holm: only a component, resource or event can have attributes"); \
  HOLM_DETAIL_ANNOTATE(T, "", ::holm::Attribute{__VA_ARGS__})

/// Labels a field of a declared type or struct: HOLM_FIELD_ATTRIBUTE(Body, mass, "unit", "kg").
#define HOLM_FIELD_ATTRIBUTE(T, field, ...) \
  HOLM_DETAIL_REQUIRE_FIELD(T, field);      \
  HOLM_DETAIL_ANNOTATE(T, #field, ::holm::Attribute{__VA_ARGS__})

// What earlier builds called something, latest first. Data that a swap or a save has under such a
// name is carried over.

/// HOLM_FORMERLY(Armour, "Shield"). A name with no dot is of this package.
#define HOLM_FORMERLY(T, ...)                                                                     \
  static_assert(::holm::detail::role_of<T>() != ::holm::Role::kNone,                              \
                "holm: only a component, resource or event has former names; a nested struct or " \
                "enum can be renamed freely");                                                    \
  HOLM_DETAIL_RENAME(T, "", __VA_ARGS__)

/// HOLM_FIELD_FORMERLY(Armour, strength, "power").
#define HOLM_FIELD_FORMERLY(T, field, ...) \
  HOLM_DETAIL_REQUIRE_FIELD(T, field);     \
  HOLM_DETAIL_RENAME(T, #field, __VA_ARGS__)

/// HOLM_ENUMERATOR_FORMERLY(Grade, fine, "good").
#define HOLM_ENUMERATOR_FORMERLY(T, enumerator, ...)           \
  static_assert(::std::is_same_v<decltype(T::enumerator), T>); \
  HOLM_DETAIL_RENAME(T, #enumerator, __VA_ARGS__)
