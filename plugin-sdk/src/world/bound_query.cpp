#include "world/bound_query.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace holm::detail {
namespace {

/// The first row from `row` on whose bit is `wanted`, or `rows`.
std::uint32_t find_bit(const std::uint64_t* mask, std::uint32_t row, std::uint32_t rows,
                       bool wanted) {
  while (row < rows) {
    const std::uint64_t word = (wanted ? mask[row / 64] : ~mask[row / 64]) >> (row % 64);
    if (word != 0) return std::min<std::uint32_t>(rows, row + std::countr_zero(word));
    row += 64 - (row % 64);
  }
  return rows;
}

bool requires_component(const ResolvedTerm& term) {
  return !term.optional && term.access != Access::kWithout && term.group == 0;
}

}  // namespace

BoundQuery::BoundQuery(std::vector<ResolvedTerm> terms, std::span<const Type> catalogue)
    : terms_(std::move(terms)) {
  for (const ResolvedTerm& term : terms_) {
    types_.push_back(&catalogue[term.type]);
    declared_index_.push_back(declare(term));
    writes_ = writes_ || term.access == Access::kWrite;
  }
}

std::size_t BoundQuery::declare(const ResolvedTerm& term) {
  for (std::size_t i = 0; i < declared_.size(); ++i) {
    ResolvedTerm& earlier = declared_[i];
    // Two values of one type stay apart, so that the kernel can refuse them.
    const bool joins = earlier.type == term.type && requires_component(earlier) &&
                       requires_component(term) && !(earlier.has_value() && term.has_value());
    if (!joins) continue;
    if (term.has_value()) earlier.access = term.access;
    // Whatever is added has also changed, so of the two, Added is the stricter.
    if (earlier.filter == Filter::kNone || term.filter == Filter::kAdded) {
      earlier.filter = term.filter;
    }
    return i;
  }
  declared_.push_back(term);
  return declared_.size() - 1;
}

void BoundQuery::begin(std::size_t chunks) {
  chunks_.clear();
  columns_.clear();
  slices_.clear();
  chunks_by_id_.clear();
  // Chunks and slices point into these two, which must therefore not move.
  chunks_.reserve(chunks);
  columns_.reserve(chunks * terms_.size());
  matches_.rows = 0;
}

void BoundQuery::add_chunk(std::uint32_t id, std::uint32_t rows, const Entity* entities,
                           const std::uint64_t* mask, std::span<std::byte* const> bases,
                           std::span<const std::int64_t> offsets) {
  const Chunk& chunk =
      chunks_.emplace_back(Chunk{entities, columns_.data() + columns_.size(), mask, id});
  for (std::size_t term = 0; term < terms_.size(); ++term) {
    const std::int64_t offset = offsets[declared_index_[term]];
    if (!terms_[term].has_value() || offset < 0) {
      columns_.push_back(nullptr);
    } else if (types_[term]->shape->size == 0) {
      columns_.push_back(reinterpret_cast<std::byte*>(const_cast<Entity*>(entities)));
    } else {
      columns_.push_back(bases[term] + offset);
    }
  }
  if (id >= chunks_by_id_.size()) chunks_by_id_.resize(id + std::size_t{1});
  chunks_by_id_[id] = &chunk;
  add_slices(chunk, rows);
}

void BoundQuery::add_slices(const Chunk& chunk, std::uint32_t rows) {
  if (chunk.mask == nullptr) {
    slices_.push_back({&chunk, 0, rows});
    matches_.rows += rows;
    return;
  }
  std::uint32_t first = find_bit(chunk.mask, 0, rows, true);
  while (first < rows) {
    const std::uint32_t past = find_bit(chunk.mask, first, rows, false);
    slices_.push_back({&chunk, first, past});
    matches_.rows += past - first;
    first = find_bit(chunk.mask, past, rows, true);
  }
}

void BoundQuery::end(std::span<const layout::Slot> slots, bool logs_writes) {
  // With more, it is as quick to copy them all.
  constexpr std::size_t kRowsForOneEntry = 16;
  if (logs_writes) log_.resize((matches_.rows / kRowsForOneEntry) + 1);
  matches_.log.begin(logs_writes ? log_ : std::span<WriteLog::Row>());
  matches_.slices = slices_;
  matches_.slots = slots;
  matches_.chunks_by_id = chunks_by_id_;
}

}  // namespace holm::detail
