// The parameter types of a lambda or function.
#pragma once

#include <type_traits>

namespace holm::detail {

template <class... Types>
struct TypeList {};

template <class R, class... Parameters>
TypeList<Parameters...> parameters_of(R (*)(Parameters...));
template <class R, class C, class... Parameters>
TypeList<Parameters...> parameters_of(R (C::*)(Parameters...));
template <class R, class C, class... Parameters>
TypeList<Parameters...> parameters_of(R (C::*)(Parameters...) const);

template <class Fn>
constexpr auto parameter_list() {
  if constexpr (requires { parameters_of(&Fn::operator()); }) {
    return decltype(parameters_of(&Fn::operator())){};
  } else if constexpr (requires(Fn fn) { parameters_of(fn); }) {
    return decltype(parameters_of(Fn{})){};
  } else {
    static_assert(sizeof(Fn) == 0,
                  "holm: the parameter types say what the function uses, so none can be `auto`");
    return TypeList<>{};
  }
}

/// A function with the parameters of `method`, which calls it on what `holder` holds at the time.
template <class Holder, class Method, class... Parameters>
auto bind_method(Holder* holder, Method method, TypeList<Parameters...>) {
  return [holder, method](Parameters... values) -> decltype(auto) {
    if constexpr (std::is_member_function_pointer_v<Method>) {
      return (holder->value().*method)(values...);
    } else {
      return method(values...);
    }
  };
}

template <class T, class... Types>
inline constexpr int occurrences = (0 + ... + static_cast<int>(std::is_same_v<T, Types>));

template <class... Types>
inline constexpr bool all_different = ((occurrences<Types, Types...> == 1) && ...);

}  // namespace holm::detail
