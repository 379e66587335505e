// The bodies of hooks, and the forms that private state may take.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "holm/system/detail/body.hpp"

namespace holm::detail {

/// Parameters that the SDK adds to a save hook and to a load hook.
struct StateOut {
  void* run;
  void write(std::span<const std::byte> bytes) const;
  void write(const Shape& shape, const void* value) const;
};

struct StateIn {
  std::span<const std::byte> bytes;
  /// Throws std::runtime_error if the state was not saved as a struct.
  void read(const Shape& shape, void* value) const;
};

template <>
struct Bind<StateOut> {
  static constexpr Parameter kParameter{ParameterKind::kStateOut};
  static StateOut make(Argument argument) { return {argument.data}; }
};

template <>
struct Bind<StateIn> {
  static constexpr Parameter kParameter{ParameterKind::kStateIn};
  static StateIn make(Argument argument) { return {argument.as_span<const std::byte>()}; }
};

constexpr bool only_reads(const Parameter& parameter) {
  for (const TypedTerm& term : parameter.terms) {
    if (term.access == Access::kWrite || term.filter != Filter::kNone) return false;
  }
  // The kernel checks the terms of these.
  const bool is_untyped = parameter.kind == ParameterKind::kUntypedQuery ||
                          parameter.kind == ParameterKind::kUntypedQueries ||
                          parameter.kind == ParameterKind::kUntypedResources;
  return is_untyped || parameter.kind == ParameterKind::kContext ||
         parameter.kind == ParameterKind::kQuery ||
         (parameter.kind == ParameterKind::kResource && parameter.subject.access == Access::kRead);
}

template <class... Parameters>
constexpr bool check_reading_hook() {
  if constexpr (check_parameters<Parameters...>()) {
    constexpr bool kReads = (only_reads(Bind<std::remove_cvref_t<Parameters>>::kParameter) && ...);
    static_assert(kReads,
                  "holm: this hook only reads the world, with holm::Context&, Query<const T> and "
                  "Resource<const T>; change the world in plugin.start or in a system");
    return kReads;
  } else {
    return false;
  }
}

template <class Fn, class... Parameters>
Body reading_body(Fn fn, TypeList<Parameters...> list) {
  if constexpr (check_reading_hook<Parameters...>()) {
    return system_body(std::move(fn), list);
  } else {
    return {};
  }
}

template <class T>
concept Bytes = requires(const T& bytes) {
  requires sizeof(*bytes.data()) == 1;
  bytes.size();
};

template <class Fn, class... Parameters>
Body save_body(Fn fn, TypeList<Parameters...>) {
  if constexpr (check_reading_hook<Parameters...>()) {
    auto save = [fn = std::move(fn)](StateOut out, auto&... rest) mutable {
      using State = std::remove_cvref_t<decltype(fn(rest...))>;
      if constexpr (Described<State>) {
        const State& state = fn(rest...);
        out.write(shape_of<State>, &state);
      } else if constexpr (Bytes<State>) {
        const State& state = fn(rest...);
        out.write({reinterpret_cast<const std::byte*>(state.data()), state.size()});
      } else {
        static_assert(sizeof(Fn) == 0,
                      "holm: the save hook returns the state: a std::string, a vector of bytes, or "
                      "a struct declared with HOLM_STRUCT");
      }
    };
    return erase<decltype(save), StateOut, std::remove_cvref_t<Parameters>...>(std::move(save));
  } else {
    return {};
  }
}

template <class T>
concept Loadable = Described<T> ||
                   (Bytes<T> && requires(const typename T::value_type* first) { T(first, first); });

template <class Fn, class First, class... Parameters>
  requires Loadable<std::remove_cvref_t<First>>
Body load_body(Fn fn, TypeList<First, Parameters...>) {
  if constexpr (check_reading_hook<Parameters...>()) {
    auto load = [fn = std::move(fn)](StateIn in, auto&... rest) mutable {
      using State = std::remove_cvref_t<First>;
      if constexpr (Described<State>) {
        State state{};
        in.read(shape_of<State>, &state);
        fn(state, rest...);
      } else {
        const auto* first = reinterpret_cast<const typename State::value_type*>(in.bytes.data());
        fn(State(first, first + in.bytes.size()), rest...);
      }
    };
    return erase<decltype(load), StateIn, std::remove_cvref_t<Parameters>...>(std::move(load));
  } else {
    return {};
  }
}

template <class Fn, class List>
Body load_body(Fn, List) {
  static_assert(sizeof(List) == 0,
                "holm: the first parameter of the load hook is the state: a std::string_view, a "
                "std::span<const std::byte>, or the struct that the save hook returns");
  return {};
}

/// The struct that a load hook takes; null if it takes bytes.
template <class List>
inline constexpr const Shape* state_shape = nullptr;

template <class First, class... Parameters>
  requires Described<std::remove_cvref_t<First>>
inline constexpr const Shape* state_shape<TypeList<First, Parameters...>> =
    &shape_of<std::remove_cvref_t<First>>;

template <class P>
concept Migratable =
    std::is_same_v<P, std::remove_cvref_t<P>&> && std::is_class_v<std::remove_cvref_t<P>> &&
    Described<std::remove_cvref_t<P>> && role_of<std::remove_cvref_t<P>>() != Role::kOptions;

/// Its answer begins as what the kernel could carry over, and `fn` changes that in place.
template <class Fn, class Now, class... Old>
Body erase_migration(Fn fn) {
  return {parameters<Old...>, &entry<Now>, static_cast<void*>(new Fn(std::move(fn))),
          [](void* function, [[maybe_unused]] const Argument* arguments, void* answer) {
            (*static_cast<Fn*>(function))(Bind<Old>::make(*arguments)...,
                                          *static_cast<Now*>(answer));
          },
          [](void* function) { delete static_cast<Fn*>(function); }};
}

template <class Fn, Migratable Now>
Body migrate_body(Fn fn, TypeList<Now>) {
  return erase_migration<Fn, std::remove_cvref_t<Now>>(std::move(fn));
}

template <class Fn, class Old, Migratable Now>
  requires is_message<Old> && std::is_convertible_v<const std::remove_cvref_t<Old>&, Old>
Body migrate_body(Fn fn, TypeList<Old, Now>) {
  return erase_migration<Fn, std::remove_cvref_t<Now>, std::remove_cvref_t<Old>>(std::move(fn));
}

template <class Fn, class List>
Body migrate_body(Fn, List) {
  static_assert(
      sizeof(List) == 0,
      "holm: the migrate hook takes (const Old&, New&) or just (New&), where Old is a "
      "HOLM_MESSAGE with the earlier fields, and New a component, resource or event, or the "
      "saved state");
  return {};
}

}  // namespace holm::detail
