// Run conditions: the values of SystemOptions::when.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "holm/data/detail/describe.hpp"

namespace holm {

/// An Is, IsNot, InState, OnEnter or OnExit.
struct Condition {
  enum class Kind : std::uint16_t { kValue, kInState, kEnter, kExit };

  const detail::TypeEntry* resource = nullptr;
  // A plugin from Holm 0.1 has one 32-bit offset in place of these two.
  std::uint16_t offset = 0;  ///< Of the field.
  Kind kind = Kind::kValue;
  std::vector<std::int64_t> values;
  bool negated = false;

 protected:
  template <class R, class F, class... Rest>
  Condition(bool is_negated, F R::* field, Rest... rest)
      : resource(detail::entry_as<R, Role::kResource>()), negated(is_negated) {
    add_offset(field, rest...);
  }

 private:
  template <class S, class F, class... Rest>
  void add_offset(F S::* field, Rest... rest) {
    // Never constructed, since its defaults may make strings.
    union Storage {
      Storage() {}  // NOLINT(modernize-use-equals-default)
      S value;
    } storage;
    offset += static_cast<std::uint16_t>(reinterpret_cast<const char*>(&(storage.value.*field)) -
                                         reinterpret_cast<const char*>(&storage));
    compare<F>(rest...);
  }

  template <class F, class G, class... Rest>
  void compare(G F::* inner, Rest... rest) {
    add_offset(inner, rest...);
  }

  template <class F, class... Values>
    requires(!(std::is_member_pointer_v<Values> || ...))
  void compare(Values... wanted) {
    constexpr bool kIsInteger = std::is_integral_v<F> && !std::is_same_v<F, bool>;
    constexpr bool kComparable = std::is_integral_v<F> || std::is_enum_v<F>;
    constexpr bool kMatching =
        sizeof...(Values) > 0 &&
        ((std::is_same_v<Values, F> || (kIsInteger && std::is_integral_v<Values>)) && ...);
    static_assert(kComparable, "holm: the field of a condition is a bool, an integer or an enum");
    static_assert(kMatching, "holm: a condition needs one or more values of its field's type");
    if constexpr (kComparable && kMatching) values = {static_cast<std::int64_t>(wanted)...};
  }
};

/// Holds if a field of a resource has one of the values: Is(&Game::mode, Mode::day, Mode::dusk).
/// More member pointers lead into a nested struct: Is(&Game::boss, &Boss::awake, true).
struct Is : Condition {
  template <class R, class F, class... Rest>
  explicit Is(F R::* field, Rest... rest) : Condition(false, field, rest...) {}
};

/// Holds if the field has none of the values.
struct IsNot : Condition {
  template <class R, class F, class... Rest>
  explicit IsNot(F R::* field, Rest... rest) : Condition(true, field, rest...) {}
};

namespace detail {

template <Condition::Kind Wanted>
struct StateCondition : Condition {
  template <class R, class F, class... Rest>
  explicit StateCondition(F R::* field, Rest... rest) : Condition(false, field, rest...) {
    kind = Wanted;
  }
};

}  // namespace detail

// These treat the field as a state, whose new value the game enters between two ticks.

/// Holds while the game is in one of the states. The system misses the events of other times.
using InState = detail::StateCondition<Condition::Kind::kInState>;
/// The system runs once each time that the game enters one of the states from another.
using OnEnter = detail::StateCondition<Condition::Kind::kEnter>;
/// The system runs once each time that the game leaves the states.
using OnExit = detail::StateCondition<Condition::Kind::kExit>;

}  // namespace holm
