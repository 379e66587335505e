#pragma once

#include <cstddef>
#include <type_traits>

#include "holm/data/entity.hpp"
#include "holm/system/detail/parameter.hpp"
#include "holm/world/detail/columns.hpp"
#include "holm/world/detail/matches.hpp"
#include "holm/world/detail/parallel.hpp"
#include "holm/world/term.hpp"

namespace holm {

/// A system parameter: the entities that match every term, and their components in shared memory.
///
/// A term is a component to write (`T`), one to read (`const T`), an Optional of either, or one of
/// the filters With, Without, Added, Changed and Or. Callbacks get one argument for each term that
/// is not a filter. Commands apply after the run, so the matches never change during it; they, and
/// every reference into them, expire when it ends.
template <class... Terms>
class Query {
  using Rows = detail::RowsOf<Terms...>;

 public:
  /// Calls fn(components...) or fn(entity, components...) for each match, in an order that depends
  /// only on the world's history.
  template <class Fn>
  void each(Fn&& fn) const {
    begin_loop();
    for (const detail::Slice slice : matches_->slices) Rows::each(slice, fn);
  }

  /// Like each, on several threads. `fn` writes only to its arguments. The run fails if it uses
  /// Commands, a Writer or a query that writes, draws from ctx.rng(), or changes a resource.
  template <class Fn>
  void par_each(const Fn& fn) const {
    static_assert(Rows::template kAccepts<const Fn> || !Rows::template kAccepts<Fn>,
                  "holm: threads share the callback of par_each, so it cannot be mutable");
    begin_loop();
    const auto visit = [&fn](detail::Slice slice) {
      // Nothing can point at this thread's own copy, so its captures may stay in registers.
      using Callback =
          std::conditional_t<std::is_trivially_copy_constructible_v<Fn>, const Fn, const Fn&>;
      Callback callback = fn;
      Rows::each(slice, callback);
    };
    detail::visit_in_parallel(*matches_, &visit, [](const void* state, detail::Slice slice) {
      (*static_cast<decltype(&visit)>(state))(slice);
    });
  }

  /// Calls fn(spans...) or fn(entities, spans...) for each contiguous range of
  /// matches. The spans are equally long, but that of an absent Optional is empty.
  template <class Fn>
  void each_chunk(Fn&& fn) const {
    begin_loop();
    for (const detail::Slice slice : matches_->slices) Rows::each_chunk(slice, fn);
  }

  /// The components of one entity, or nothing if it is dead or does not match: a pointer if the
  /// query gives just one required component, and otherwise a std::optional of a std::tuple.
  [[nodiscard]] auto get(Entity entity) const {
    guard();
    const detail::Location at = matches_->find(entity);
    if constexpr (Rows::kWrites) matches_->log.add(at);
    return Rows::get(at);
  }

  [[nodiscard]] bool contains(Entity entity) const {
    return matches_->find(entity).chunk != nullptr;
  }
  [[nodiscard]] std::size_t count() const { return matches_->rows; }
  [[nodiscard]] bool empty() const { return matches_->rows == 0; }

 private:
  friend detail::Bind<Query>;
  explicit Query(const detail::Matches* matches) : matches_(matches) {
    if constexpr (Rows::kWrites) matches->log.claim();
  }

  static void guard() {
    if constexpr (Rows::kWrites) detail::require_serial("a query that writes");
  }

  void begin_loop() const {
    guard();
    if constexpr (Rows::kWrites) matches_->log.give_up();
  }

  const detail::Matches* matches_;
};

template <class... Terms>
struct detail::Bind<Query<Terms...>> {
  static constexpr auto kTerms = terms_of<Terms...>();
  static constexpr Parameter kParameter{.kind = ParameterKind::kQuery, .terms = kTerms};
  static Query<Terms...> make(Argument argument) {
    return Query<Terms...>(static_cast<const Matches*>(argument.data));
  }
};

}  // namespace holm
