// Queries over types that the plugin was not compiled against.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holm/data/entity.hpp"
#include "holm/data/type.hpp"
#include "holm/system/detail/parameter.hpp"
#include "holm/world/detail/matches.hpp"
#include "holm/world/detail/parallel.hpp"
#include "holm/world/term.hpp"
#include "holm/world/value.hpp"

namespace holm {
namespace detail {
class BoundQuery;
}

struct Term {
  std::string type;  ///< A component, as "package.Name".
  Access access = Access::kRead;
  bool optional = false;
  Filter filter = Filter::kNone;
};

/// The terms of one untyped query, for SystemOptions::queries.
class Terms {
 public:
  Terms& add(Term term);
  Terms& read(std::string_view type);
  Terms& write(std::string_view type);
  Terms& with(std::string_view type);
  Terms& without(std::string_view type);

  [[nodiscard]] std::span<const Term> all() const { return terms_; }

 private:
  std::vector<Term> terms_;
};

class UntypedQuery;

/// One match of an UntypedQuery.
class Row {
 public:
  [[nodiscard]] Entity entity() const { return at_.chunk->entities[at_.row]; }

  /// The component of the query's nth term. It is absent if the term neither reads nor writes, or
  /// is optional and the entity lacks it. Throws std::out_of_range past the last term.
  Value operator[](std::size_t term) const;

 private:
  friend UntypedQuery;
  Row(const detail::BoundQuery* query, detail::Location at) : query_(query), at_(at) {}

  const detail::BoundQuery* query_;
  detail::Location at_;
};

/// A system parameter: the matches of Terms that were chosen when the system was declared.
///
/// The system's nth UntypedQuery has the nth of SystemOptions::queries. A parameter of the type
/// std::span<const UntypedQuery> has them all.
class UntypedQuery {
 public:
  /// Calls fn(row) for each match.
  template <class Fn>
  void each(Fn&& fn) const {
    guard();
    for (const detail::Slice slice : matches_->slices) {
      for (std::uint32_t row = slice.begin; row < slice.end; ++row) {
        fn(Row(query_, {slice.chunk, row}));
      }
    }
  }

  /// Nothing if the entity is dead or does not match.
  [[nodiscard]] std::optional<Row> get(Entity entity) const;
  [[nodiscard]] bool contains(Entity entity) const {
    return matches_->find(entity).chunk != nullptr;
  }
  [[nodiscard]] std::size_t count() const { return matches_->rows; }
  [[nodiscard]] bool empty() const { return matches_->rows == 0; }

  /// The component of each term.
  [[nodiscard]] std::span<const Type* const> types() const;

 private:
  friend detail::BoundQuery;
  UntypedQuery(const detail::BoundQuery* query, const detail::Matches* matches)
      : query_(query), matches_(matches) {}

  void guard() const;

  const detail::BoundQuery* query_;
  const detail::Matches* matches_;
};

template <>
struct detail::Bind<UntypedQuery> {
  static constexpr Parameter kParameter{ParameterKind::kUntypedQuery};
  static UntypedQuery make(Argument argument) { return *static_cast<UntypedQuery*>(argument.data); }
};

template <>
struct detail::Bind<std::span<const UntypedQuery>> {
  static constexpr Parameter kParameter{ParameterKind::kUntypedQueries};
  static std::span<const UntypedQuery> make(Argument argument) {
    return argument.as_span<const UntypedQuery>();
  }
};

}  // namespace holm
