// A system's function, with its type erased.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "holm/detail/callable.hpp"
#include "holm/detail/parameter.hpp"
#include "holm/events.hpp"

namespace holm::detail {

struct Body {
  std::span<const Parameter> parameters;
  void* function = nullptr;  ///< Owned: whoever takes the Body calls `destroy`.
  void (*run)(void* function, const Argument* arguments) = nullptr;
  void (*destroy)(void* function) = nullptr;
};

template <class P>
concept Bindable = requires { sizeof(Bind<std::remove_cvref_t<P>>); };

template <class... Parameters>
inline constexpr std::array<Parameter, sizeof...(Parameters)> parameters{
    Bind<Parameters>::kParameter...};

template <class Fn, class... Parameters, std::size_t... Index>
void call(Fn& fn, [[maybe_unused]] const Argument* arguments, TypeList<Parameters...>,
          std::index_sequence<Index...>) {
  // As lvalues, they suit parameters that are values and references alike.
  [&fn](auto&&... values) { fn(values...); }(Bind<Parameters>::make(arguments[Index])...);
}

template <class... Parameters>
constexpr bool check_parameters() {
  constexpr bool kKnown = (Bindable<Parameters> && ...);
  static_assert(kKnown,
                "holm: a system's parameters are holm::Context&, Commands&, Query, UntypedQuery, "
                "Resource, Reader, Writer and Removed");
  constexpr bool kPassable =
      (std::is_convertible_v<std::remove_cvref_t<Parameters>&, Parameters> && ...);
  static_assert(kPassable, "holm: take holm::Context and holm::Commands by reference, with &");
  return kKnown && kPassable;
}

template <class Fn, class... Parameters>
Body erase(Fn fn) {
  return {parameters<Parameters...>, static_cast<void*>(new Fn(std::move(fn))),
          [](void* function, const Argument* arguments) {
            call(*static_cast<Fn*>(function), arguments, TypeList<Parameters...>{},
                 std::index_sequence_for<Parameters...>{});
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

/// A handler is a system that reads the events, and calls `fn` for each.
template <class E, class Fn, class First, class... Parameters>
  requires std::is_same_v<std::remove_cvref_t<First>, E> && std::is_convertible_v<const E&, First>
Body handler_body(Fn fn, TypeList<First, Parameters...>) {
  if constexpr (check_parameters<Parameters...>()) {
    auto loop = [fn = std::move(fn)](Reader<E> events, auto&... rest) mutable {
      for (const E& event : events) fn(event, rest...);
    };
    return erase<decltype(loop), Reader<E>, std::remove_cvref_t<Parameters>...>(std::move(loop));
  } else {
    return {};
  }
}

template <class E, class Fn, class List>
Body handler_body(Fn, List) {
  static_assert(sizeof(List) == 0, "holm: the first parameter of a handler is the event, const E&");
  return {};
}

}  // namespace holm::detail
