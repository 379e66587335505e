// From the terms of a Query to the arguments of its callback.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>

#include "holm/data/builtin.hpp"
#include "holm/system/detail/callable.hpp"
#include "holm/system/detail/parameter.hpp"
#include "holm/world/detail/matches.hpp"
#include "holm/world/term.hpp"

namespace holm::detail {

/// The values of the query's `Term`th term.
template <std::size_t Term, class T, bool IsOptional>
struct Column {
  using Value = T;
  using Item = std::conditional_t<IsOptional, T*, T&>;
  static constexpr bool kOptional = IsOptional;

  static T* base(const Chunk& chunk) { return reinterpret_cast<T*>(chunk.columns[Term]); }

  static Item at(T* values, std::size_t row) {
    if constexpr (IsOptional) {
      return values == nullptr ? nullptr : values + row;
    } else {
      return values[row];
    }
  }

  static std::span<T> span(Slice slice) {
    T* values = base(*slice.chunk);
    if (IsOptional && values == nullptr) return {};
    return {values + slice.begin, values + slice.end};
  }
};

template <class T, Access TermAccess, Filter TermFilter = Filter::kNone>
struct FilterTerm {
  static constexpr TypedTerm kTerm{entry_as<std::remove_const_t<T>, Role::kComponent>(), TermAccess,
                                   false, TermFilter};
  template <std::size_t Term>
  using Columns = TypeList<>;
};

template <class T, bool IsOptional>
struct ValueTerm {
  static_assert(!std::is_same_v<T, Children>,
                "holm: holm::Children cannot be written in place; ask for const holm::Children");
  static_assert(!std::is_same_v<T, Parent>,
                "holm: holm::Parent cannot be written in place; ask for const holm::Parent, and "
                "change it with Commands::set_parent");
  static_assert(!std::is_same_v<std::remove_const_t<T>, Entity>,
                "holm: holm::Entity is not a term; make it the first parameter of the callback");
  static_assert(!std::is_reference_v<T> && !std::is_pointer_v<T>,
                "holm: a term has no & or *; write Query<A, const B, holm::Optional<C>>");
  static constexpr TypedTerm kTerm{entry_as<std::remove_const_t<T>, Role::kComponent>(),
                                   std::is_const_v<T> ? Access::kRead : Access::kWrite, IsOptional};
  template <std::size_t Term>
  using Columns = TypeList<Column<Term, std::remove_reference_t<T>, IsOptional>>;
};

template <class T>
struct TermOf : ValueTerm<T, false> {};
template <class T>
struct TermOf<Optional<T>> : ValueTerm<T, true> {};
template <class T>
struct TermOf<With<T>> : FilterTerm<T, Access::kWith> {};
template <class T>
struct TermOf<Without<T>> : FilterTerm<T, Access::kWithout> {};
template <class T>
struct TermOf<Added<T>> : FilterTerm<T, Access::kWith, Filter::kAdded> {};
template <class T>
struct TermOf<Changed<T>> : FilterTerm<T, Access::kWith, Filter::kChanged> {};

template <class First, class... Others>
struct TermOf<Or<First, Others...>> : TermOf<First> {};

template <class T>
inline constexpr bool kIsFilter = TermOf<T>::kTerm.access >= Access::kWith;
template <class... Filters>
inline constexpr bool kIsFilter<Or<Filters...>> = false;

template <class T>
struct Alternatives {
  static constexpr std::size_t kMore = 0;
  static constexpr void add(TypedTerm& /*first*/, std::uint8_t /*group*/, TypedTerm*& /*more*/) {}
};

template <class First, class... Others>
struct Alternatives<Or<First, Others...>> {
  static_assert((kIsFilter<First> && ... && kIsFilter<Others>),
                "holm: an Or takes only With, Without, Added and Changed; to read the components, "
                "add Optional terms");
  static constexpr std::size_t kMore = sizeof...(Others);
  static constexpr void add(TypedTerm& first, std::uint8_t group, TypedTerm*& more) {
    first.group = group;
    ((*more = TermOf<Others>::kTerm, (more++)->group = group), ...);
  }
};

/// Each term keeps its position, and the further alternatives of each Or come after them all.
template <class... Terms>
constexpr auto terms_of() {
  std::array<TypedTerm, (sizeof...(Terms) + ... + Alternatives<Terms>::kMore)> terms{
      TermOf<Terms>::kTerm...};
  [[maybe_unused]] TypedTerm* more = terms.data() + sizeof...(Terms);
  [[maybe_unused]] std::uint8_t position = 0;
  ((Alternatives<Terms>::add(terms[position], position + 1, more), ++position), ...);
  return terms;
}

template <class... Columns>
struct Rows {
  static constexpr bool kWrites = (!std::is_const_v<typename Columns::Value> || ...);

  template <class Fn>
  static constexpr bool kAccepts = std::is_invocable_v<Fn&, typename Columns::Item...> ||
                                   std::is_invocable_v<Fn&, Entity, typename Columns::Item...>;

  template <class Fn>
  static void each(Slice slice, Fn& fn) {
    if constexpr (kAccepts<Fn>) {
      loop(slice, fn, slice.chunk->entities, Columns::base(*slice.chunk)...);
    } else if constexpr (requires(std::remove_const_t<typename Columns::Value>*... values) {
                           requires std::is_invocable_v<Fn&, decltype(without_const<Columns>(
                                                                 values))...> ||
                                        std::is_invocable_v<Fn&, Entity,
                                                            decltype(without_const<Columns>(
                                                                values))...>;
                         }) {
      static_assert(kAccepts<Fn>,
                    "holm: the callback could write to a const term; make its parameter const, or "
                    "take const off the term");
    } else {
      static_assert(kAccepts<Fn>,
                    "holm: the callback must take, after a holm::Entity if it likes, one parameter "
                    "for each term that is not a filter: T&, const T&, or a pointer for Optional");
    }
  }

  template <class Fn>
  static void each_chunk(Slice slice, Fn& fn) {
    if constexpr (std::is_invocable_v<Fn&, std::span<typename Columns::Value>...>) {
      fn(Columns::span(slice)...);
    } else if constexpr (std::is_invocable_v<Fn&, std::span<const Entity>,
                                             std::span<typename Columns::Value>...>) {
      const Entity* entities = slice.chunk->entities;
      fn(std::span(entities + slice.begin, entities + slice.end), Columns::span(slice)...);
    } else {
      static_assert(
          sizeof(Fn*) == 0,
          "holm: the callback must take, after a std::span<const holm::Entity> if it "
          "likes, one std::span for each term that is not a filter, const if the term is");
    }
  }

  static auto get(Location at) {
    if constexpr (sizeof...(Columns) == 1 && !(Columns::kOptional || ...)) {
      return at.chunk == nullptr ? nullptr : (Columns::base(*at.chunk), ...) + at.row;
    } else {
      using Row = std::tuple<typename Columns::Item...>;
      if (at.chunk == nullptr) return std::optional<Row>();
      return std::optional<Row>(Row(Columns::at(Columns::base(*at.chunk), at.row)...));
    }
  }

 private:
  /// What the column would give if its term were not const.
  template <class C, class T>
  static std::conditional_t<C::kOptional, T*, T&> without_const(T*);

  // The pointers are parameters so that no store in `fn` can force the compiler to load them again.
  template <class Fn>
  static void loop(Slice slice, Fn& fn, [[maybe_unused]] const Entity* entities,
                   typename Columns::Value*... values) {
    for (std::size_t row = slice.begin; row < slice.end; ++row) {
      if constexpr (std::is_invocable_v<Fn&, typename Columns::Item...>) {
        fn(Columns::at(values, row)...);
      } else {
        fn(Entity(entities[row]), Columns::at(values, row)...);
      }
    }
  }
};

template <class... Left, class... Right>
TypeList<Left..., Right...> operator+(TypeList<Left...>, TypeList<Right...>);

template <class... Columns>
Rows<Columns...> rows_of(TypeList<Columns...>);

template <class... Terms, std::size_t... Index>
auto rows_of(TypeList<Terms...>, std::index_sequence<Index...>)
    -> decltype(rows_of((TypeList<>{} + ... + typename TermOf<Terms>::template Columns<Index>{})));

template <class... Terms>
using RowsOf = decltype(rows_of(TypeList<Terms...>{}, std::index_sequence_for<Terms...>{}));

}  // namespace holm::detail
