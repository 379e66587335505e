#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "holm/system/detail/parameter.hpp"

namespace holm {
namespace detail {

/// A string literal as a template argument.
template <std::size_t N>
struct Literal {
  constexpr Literal(const char (&text)[N]) {
    for (std::size_t i = 0; i < N; ++i) characters[i] = text[i];
  }
  char characters[N] = {};
};

/// Stands in for `void` where a value is needed.
struct Nothing {};

template <class T>
using OrNothing = std::conditional_t<std::is_void_v<T>, Nothing, T>;

template <class T>
constexpr const TypeEntry* message_entry() {
  if constexpr (std::is_void_v<T>) {
    return nullptr;
  } else {
    return entry_as<T, Role::kMessage>();
  }
}

}  // namespace detail

/// The type names a manual system, and a value is one call of it in a transaction.
///
/// <deps/PACKAGE.hpp> has one for each manual system of a dependency. Name one of your own with
/// `using Pay = holm::Call<"pay", Price, Receipt>;`. Either message may be void.
template <detail::Literal Name, class ArgumentType = void, class AnswerType = void>
struct Call {
  using Argument = ArgumentType;
  using Answer = AnswerType;

  /// "package.system", or "system" within this package.
  static constexpr std::string_view kName = Name.characters;

  constexpr Call()
    requires std::is_void_v<Argument>
  = default;
  constexpr explicit Call(const detail::OrNothing<Argument>& value) : argument(value) {}

  detail::OrNothing<Argument> argument;
};

namespace detail {

template <class T>
inline constexpr bool is_call = false;
template <Literal Name, class Argument, class Answer>
inline constexpr bool is_call<Call<Name, Argument, Answer>> = true;

/// Imports the messages, as naming a Call does not.
template <class S>
inline constexpr Callee callee{S::kName, message_entry<typename S::Argument>(),
                               message_entry<typename S::Answer>()};

}  // namespace detail
}  // namespace holm
