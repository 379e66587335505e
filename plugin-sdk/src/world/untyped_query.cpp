#include "holm/world/untyped_query.hpp"

#include <stdexcept>
#include <utility>

#include "world/bound_query.hpp"

namespace holm {

Terms& Terms::add(Term term) {
  terms_.push_back(std::move(term));
  return *this;
}

Terms& Terms::read(std::string_view type) { return add({std::string(type), Access::kRead}); }
Terms& Terms::write(std::string_view type) { return add({std::string(type), Access::kWrite}); }
Terms& Terms::with(std::string_view type) { return add({std::string(type), Access::kWith}); }
Terms& Terms::without(std::string_view type) { return add({std::string(type), Access::kWithout}); }

Value Row::operator[](std::size_t term) const {
  if (term >= query_->terms().size()) {
    throw std::out_of_range("no term " + std::to_string(term) + " in a query of " +
                            std::to_string(query_->terms().size()));
  }
  const Shape& shape = *query_->types()[term]->shape;
  std::byte* column = at_.chunk->columns[term];
  return {shape, column == nullptr ? nullptr : column + (std::size_t{at_.row} * shape.size),
          query_->terms()[term].access == Access::kWrite};
}

std::optional<Row> UntypedQuery::get(Entity entity) const {
  guard();
  const detail::Location at = matches_->find(entity);
  if (at.chunk == nullptr) return std::nullopt;
  return Row(query_, at);
}

std::span<const Type* const> UntypedQuery::types() const { return query_->types(); }

void UntypedQuery::guard() const {
  if (query_->writes()) detail::require_serial("a query that writes");
}

}  // namespace holm
