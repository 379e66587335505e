// A system's function, with its type erased.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "holm/process/backend.hpp"
#include "holm/system/detail/callable.hpp"
#include "holm/system/detail/parameter.hpp"
#include "holm/world/call.hpp"
#include "holm/world/events.hpp"

namespace holm::detail {

struct Body {
  std::span<const Parameter> parameters;
  const TypeEntry* answer = nullptr;  ///< What it returns, if anything.
  void* function = nullptr;           ///< Owned: whoever takes the Body calls `destroy`.
  void (*run)(void* function, const Argument* arguments, void* answer) = nullptr;
  void (*destroy)(void* function) = nullptr;
  bool event_only = false;
};

template <class P>
concept Bindable = requires { sizeof(Bind<std::remove_cvref_t<P>>); };

template <class... Parameters>
inline constexpr std::array<Parameter, sizeof...(Parameters)> parameters{
    Bind<Parameters>::kParameter...};

template <class Fn, class... Parameters, std::size_t... Index>
auto call(Fn& fn, [[maybe_unused]] const Argument* arguments, TypeList<Parameters...>,
          std::index_sequence<Index...>) {
  // As lvalues, they suit parameters that are values and references alike.
  return [&fn](auto&&... values) {
    return fn(values...);
  }(Bind<Parameters>::make(arguments[Index])...);
}

template <class P>
inline constexpr bool is_message = role_of<std::remove_cvref_t<P>>() == Role::kMessage;

template <class Fn, class... Parameters>
using ResultOf = std::remove_cvref_t<decltype(std::declval<Fn&>()(
    std::declval<std::remove_cvref_t<Parameters>&>()...))>;

template <class... Parameters>
constexpr bool check_parameters() {
  constexpr bool kKnown = (Bindable<Parameters> && ...);
  static_assert(kKnown,
                "holm: a system's parameters are holm::Context&, Commands&, Query, UntypedQuery, "
                "Resource, Reader, Writer, Removed, Ask and, if it is manual, one HOLM_MESSAGE");
  constexpr bool kPassable =
      (std::is_convertible_v<std::remove_cvref_t<Parameters>&, Parameters> && ...);
  static_assert(kPassable, "holm: take holm::Context and holm::Commands by reference, with &");
  constexpr bool kOneArgument = (0 + ... + static_cast<int>(is_message<Parameters>)) <= 1;
  static_assert(kOneArgument, "holm: a manual system takes one argument; join the messages in one");
  constexpr bool kArgumentIsConst =
      ((!is_message<Parameters> ||
        std::is_convertible_v<const std::remove_cvref_t<Parameters>&, Parameters>) &&
       ...);
  static_assert(kArgumentIsConst,
                "holm: the argument of a manual system is read-only; take it as const T&, and "
                "return the answer");
  return kKnown && kPassable && kOneArgument && kArgumentIsConst;
}

template <class Fn, class... Parameters>
Body erase(Fn fn) {
  using Result = ResultOf<Fn, Parameters...>;
  return {parameters<Parameters...>, message_entry<Result>(),
          static_cast<void*>(new Fn(std::move(fn))),
          [](void* function, const Argument* arguments, [[maybe_unused]] void* answer) {
            Fn& callee = *static_cast<Fn*>(function);
            constexpr TypeList<Parameters...> kTypes;
            constexpr std::index_sequence_for<Parameters...> kIndices;
            if constexpr (std::is_void_v<Result> || std::is_empty_v<Result>) {
              call(callee, arguments, kTypes, kIndices);
            } else {
              ::new (answer) Result(call(callee, arguments, kTypes, kIndices));
            }
          },
          [](void* function) { delete static_cast<Fn*>(function); }};
}

template <class Fn, class... Parameters>
Body system_body(Fn fn, TypeList<Parameters...>) {
  if constexpr (check_parameters<Parameters...>()) {
    return erase<Fn, std::remove_cvref_t<Parameters>...>(std::move(fn));
  } else {
    return {};
  }
}

/// Whether `Fn` takes and gives what the Call `S` says.
template <class S, class Fn, class... Parameters>
constexpr void check_call(TypeList<Parameters...>) {
  static_assert(is_call<S>, "holm: plugin.manual takes the name of a system: a holm::Call");
  if constexpr (is_call<S> && check_parameters<Parameters...>()) {
    using Wanted = typename S::Argument;
    static_assert(std::is_void_v<Wanted>
                      ? !(is_message<Parameters> || ...)
                      : (std::is_same_v<std::remove_cvref_t<Parameters>, Wanted> || ...),
                  "holm: the function does not take the argument that its holm::Call names");
    static_assert(std::is_same_v<ResultOf<Fn, Parameters...>, typename S::Answer>,
                  "holm: the function does not return the answer that its holm::Call names");
  }
}

/// Its one Argument is the NextFrame.
template <class Fn>
Body backend_body(Fn fn) {
  static_assert(std::is_invocable_v<Fn&, NextFrame&>,
                "holm: a backend takes one parameter, holm::NextFrame&; it reaches the world "
                "through posts and through the plugin's systems");
  return {.function = static_cast<void*>(new Fn(std::move(fn))),
          .run =
              [](void* function, const Argument* arguments, void* /*answer*/) {
                (*static_cast<Fn*>(function))(*static_cast<NextFrame*>(arguments->data));
              },
          .destroy = [](void* function) { delete static_cast<Fn*>(function); }};
}

/// A handler is a system that reads the events, and calls `fn` for each.
template <class E, class Fn, class First, class... Parameters>
  requires std::is_same_v<std::remove_cvref_t<First>, E> && std::is_convertible_v<const E&, First>
Body handler_body(Fn fn, TypeList<First, Parameters...>) {
  if constexpr (check_parameters<Parameters...>()) {
    auto loop = [fn = std::move(fn)](Reader<E> events, auto&... rest) mutable {
      for (const E& event : events) fn(event, rest...);
    };
    Body body =
        erase<decltype(loop), Reader<E>, std::remove_cvref_t<Parameters>...>(std::move(loop));
    body.event_only = true;
    return body;
  } else {
    return {};
  }
}

/// One that takes a Reader gets them all in one call.
template <class E, class Fn, class First, class... Parameters>
  requires std::is_same_v<std::remove_cvref_t<First>, Reader<E>>
Body handler_body(Fn fn, TypeList<First, Parameters...> list) {
  Body body = system_body(std::move(fn), list);
  body.event_only = true;
  return body;
}

template <class E, class Fn, class List>
Body handler_body(Fn, List) {
  static_assert(sizeof(List) == 0, "holm: the first parameter of a handler is the event, const E&");
  return {};
}

}  // namespace holm::detail
