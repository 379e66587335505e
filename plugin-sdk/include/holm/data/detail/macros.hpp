// What the macros of declare.hpp expand to.
#pragma once

// Keeps these layers out of the compiler's messages, which then point at the user's line.
#pragma GCC system_header

#include <cstddef>

#include "holm/data/detail/describe.hpp"

#define HOLM_DETAIL_PASTE(a, b) a##b
#define HOLM_DETAIL_NAME(counter) HOLM_DETAIL_PASTE(holm_declaration_, counter)

// HOLM_DETAIL_EACH(m, T, a, b) is m(T, a) m(T, b). Each rescan unrolls one step, up to 256.
#define HOLM_DETAIL_SCAN1(...) __VA_ARGS__
#define HOLM_DETAIL_SCAN4(...) \
  HOLM_DETAIL_SCAN1(HOLM_DETAIL_SCAN1(HOLM_DETAIL_SCAN1(HOLM_DETAIL_SCAN1(__VA_ARGS__))))
#define HOLM_DETAIL_SCAN16(...) \
  HOLM_DETAIL_SCAN4(HOLM_DETAIL_SCAN4(HOLM_DETAIL_SCAN4(HOLM_DETAIL_SCAN4(__VA_ARGS__))))
#define HOLM_DETAIL_SCAN64(...) \
  HOLM_DETAIL_SCAN16(HOLM_DETAIL_SCAN16(HOLM_DETAIL_SCAN16(HOLM_DETAIL_SCAN16(__VA_ARGS__))))
#define HOLM_DETAIL_SCAN256(...) \
  HOLM_DETAIL_SCAN64(HOLM_DETAIL_SCAN64(HOLM_DETAIL_SCAN64(__VA_ARGS__)))
#define HOLM_DETAIL_CALL ()
#define HOLM_DETAIL_AGAIN() HOLM_DETAIL_STEP
#define HOLM_DETAIL_STEP(m, T, first, ...) \
  m(T, first) __VA_OPT__(HOLM_DETAIL_AGAIN HOLM_DETAIL_CALL(m, T, __VA_ARGS__))
#define HOLM_DETAIL_EACH(m, T, ...) \
  __VA_OPT__(HOLM_DETAIL_SCAN256(HOLM_DETAIL_STEP(m, T, __VA_ARGS__)))

#define HOLM_DETAIL_CHECK(T, f)                                                                  \
  static_assert(!::std::is_pointer_v<::std::remove_all_extents_t<decltype(T::f)>>,               \
                "holm: " #T "::" #f                                                              \
                " is a pointer, which means nothing in another process; "                        \
                "use holm::Entity, holm::String or holm::List");                                 \
  static_assert(::std::is_pointer_v<::std::remove_all_extents_t<decltype(T::f)>> ||              \
                    ::holm::detail::storable<decltype(T::f)>(),                                  \
                "holm: " #T "::" #f                                                              \
                " cannot live in shared memory; use holm::String for text "                      \
                "and holm::List for a vector, and declare a struct or enum with HOLM_STRUCT or " \
                "HOLM_ENUM");
#define HOLM_DETAIL_FIELD(T, f) , ::holm::detail::field<decltype(T::f)>(#f, offsetof(T, f))
#define HOLM_DETAIL_BRACES(T, f) {},
#define HOLM_DETAIL_ENUMERATOR(T, e) \
  , ::holm::Enumerator { #e, static_cast<::std::int64_t>(T::e) }

// An aggregate that takes one more `{}` than there are names has a member that was not named, even
// if that member sits where padding would be.
#define HOLM_DETAIL_DESCRIBE(role, name, T, ...)                                                   \
  [[maybe_unused]] constexpr auto holm_describe(::holm::detail::Tag<T>) {                          \
    HOLM_DETAIL_EACH(HOLM_DETAIL_CHECK, T, __VA_ARGS__)                                            \
    constexpr auto holm_result = ::holm::detail::describe<::holm::Field>(                          \
        ::holm::Role::role, name HOLM_DETAIL_EACH(HOLM_DETAIL_FIELD, T, __VA_ARGS__));             \
    constexpr bool holm_covered = ::holm::detail::uncovered<T>(holm_result.members) == 0;          \
    constexpr bool holm_more = []<class HolmType>(HolmType*) {                                     \
      return ::std::is_aggregate_v<HolmType> &&                                                    \
             requires { HolmType{HOLM_DETAIL_EACH(HOLM_DETAIL_BRACES, T, __VA_ARGS__){}}; };       \
    }(static_cast<T*>(nullptr));                                                                   \
    static_assert(                                                                                 \
        ::std::is_trivially_copyable_v<T> && ::std::is_standard_layout_v<T> && alignof(T) <= 64,   \
        "holm: " #T                                                                                \
        " must be plain data, with no virtual function, destructor or "                            \
        "member that owns memory");                                                                \
    static_assert(!::holm::detail::repeats_a_field(holm_result.members),                           \
                  "holm: a field of " #T " is listed twice");                                      \
    static_assert(holm_covered || !(holm_more || ::holm::detail::has_gap<T>(holm_result.members)), \
                  "holm: a field of " #T " is missing from the macro; list every field");          \
    static_assert(holm_covered || ::std::is_aggregate_v<T>,                                        \
                  "holm: " #T                                                                      \
                  " has both constructors and padding, so a missing field could "                  \
                  "hide; use member initialisers in place of constructors");                       \
    return holm_result;                                                                            \
  }

#define HOLM_DETAIL_DECLARE(role, T, ...)                                   \
  HOLM_DETAIL_DESCRIBE(role, #T, T, __VA_ARGS__)                            \
  [[maybe_unused]] static const auto* const HOLM_DETAIL_NAME(__COUNTER__) = \
      &::holm::detail::entry<T>

// Another package's type, such as (kComponent, "motion.Position", Position, x, y).
#define HOLM_DETAIL_IMPORT(role, name, T, ...)     \
  HOLM_DETAIL_DESCRIBE(role, name, T, __VA_ARGS__) \
  static_assert(true)

#define HOLM_DETAIL_ANNOTATE(T, ...)                                                         \
  static_assert(::holm::detail::Described<T>, "holm: declare " #T " before its attributes"); \
  [[maybe_unused]] static const ::holm::detail::Annotation HOLM_DETAIL_NAME(__COUNTER__)(    \
      ::holm::detail::shape_of<T> __VA_OPT__(, ) __VA_ARGS__)

// The lambda's parameter puts the look-up off, so that the first error is this one.
#define HOLM_DETAIL_REQUIRE_FIELD(T, field)                                                 \
  static_assert(                                                                            \
      [](auto* holm_of) { return requires { holm_of->field; }; }(static_cast<T*>(nullptr)), \
      "holm: " #T " has no such field: " #field)

#define HOLM_DETAIL_RENAME(T, member, ...)                                                     \
  static_assert(::holm::detail::Described<T>, "holm: declare " #T " before its former names"); \
  [[maybe_unused]] static const ::holm::detail::Renaming HOLM_DETAIL_NAME(__COUNTER__)(        \
      ::holm::detail::shape_of<T>, member, {__VA_ARGS__})
