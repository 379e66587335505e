#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "holm/data/type.hpp"
#include "holm/world/detail/matches.hpp"
#include "holm/world/untyped_query.hpp"

namespace holm::detail {

/// A term whose type is an id in the catalogue.
struct ResolvedTerm {
  std::uint32_t type = 0;
  Access access = Access::kRead;
  bool optional = false;
  Filter filter = Filter::kNone;
  std::uint8_t group = 0;

  [[nodiscard]] bool has_value() const {
    return access == Access::kRead || access == Access::kWrite;
  }
};

/// One query of a system, typed or not, and what it matches in the current run. Its arrays are used
/// again by every run, so binding allocates nothing once they are large enough.
class BoundQuery {
 public:
  BoundQuery(std::vector<ResolvedTerm> terms, std::span<const Type> catalogue);
  BoundQuery(const BoundQuery&) = delete;
  BoundQuery& operator=(const BoundQuery&) = delete;

  /// As the plugin wrote them, with their types.
  [[nodiscard]] std::span<const ResolvedTerm> terms() const { return terms_; }
  [[nodiscard]] std::span<const Type* const> types() const { return types_; }
  [[nodiscard]] bool writes() const { return writes_; }

  /// As the kernel is told: `<const T, Changed<T>>` is one term there.
  [[nodiscard]] std::span<const ResolvedTerm> declared_terms() const { return declared_; }

  /// Binding is begin(), add_chunk() that many times, and end().
  void begin(std::size_t chunks);
  /// `bases` has the segment of each of terms(), and `offsets` a column for each declared term.
  void add_chunk(std::uint32_t id, std::uint32_t rows, const Entity* entities,
                 const std::uint64_t* mask, std::span<std::byte* const> bases,
                 std::span<const std::int64_t> offsets);
  void end(std::span<const layout::Slot> slots, bool logs_writes);

  [[nodiscard]] Matches& matches() { return matches_; }
  [[nodiscard]] UntypedQuery untyped() const { return {this, &matches_}; }

 private:
  std::size_t declare(const ResolvedTerm& term);
  void add_slices(const Chunk& chunk, std::uint32_t rows);

  std::vector<ResolvedTerm> terms_;
  std::vector<const Type*> types_;
  std::vector<ResolvedTerm> declared_;
  std::vector<std::size_t> declared_index_;  ///< For each of terms_.
  bool writes_ = false;

  std::vector<Chunk> chunks_;
  std::vector<std::byte*> columns_;
  std::vector<Slice> slices_;
  std::vector<const Chunk*> chunks_by_id_;
  std::vector<WriteLog::Row> log_;
  Matches matches_;
};

}  // namespace holm::detail
