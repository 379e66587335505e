// The rows of all entities that have one set of components.
//
// Every chunk but the last is full, and no chunk is empty. So where chunks begin depends only on
// the number of rows, and a loaded world is cut up just like the one that was saved.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernel/world/registry.hpp"
#include "kernel/world/storage/column_store.hpp"
#include "kernel/world/storage/entity_index.hpp"

namespace holm::ecs {

class Table;

/// What the tables of one world share.
struct TableStorage {
  /// The row of `table` at which a chunk begins.
  struct ChunkPlace {
    Table* table;
    std::uint32_t first_row;
  };

  EntityIndex index;
  ColumnStore entities{"entities", sizeof(EntityId), os::Segment::Sharing::kSealed};
  std::vector<std::unique_ptr<ColumnStore>> stores;  ///< By type; null for tags and events.
  std::vector<ChunkPlace> chunks;                    ///< By chunk id.
  std::vector<std::uint32_t> free_chunk_ids;
  std::uint64_t version = 1;  ///< Changes whenever rows come, go or move.
};

class Table {
 public:
  static constexpr std::uint32_t kFirstCapacity = 16;
  static constexpr std::uint32_t kChunkRows = 1U << 16U;

  struct Chunk {
    std::uint32_t id = 0;
    std::uint32_t rows = 0;
    std::uint32_t capacity = 0;
    std::uint64_t entities = 0;          ///< An offset in the store of entities.
    std::vector<std::uint64_t> columns;  ///< An offset in each type's store; 0 for a tag.
  };

  /// `types` and `unsaved` are sorted.
  Table(TableStorage& storage, std::vector<TypeId> types, std::vector<std::string> unsaved = {});
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  /// Adds rows at the end. `values` has, for each column, one value for each entity. A resource's
  /// only row has the null entity.
  void append(std::span<const EntityId> entities, std::span<const std::byte* const> values);

  /// Moves the last row into the place of `row`.
  void remove(std::uint32_t row);

  /// The same for many, in two steps, between which their values are still where they were. The
  /// first moves only ids, and gives those that the last rows had. The caller sees to the slots of
  /// the entities before the second.
  std::vector<EntityId> vacate(std::span<const EntityId> leaving);
  void close_up(std::size_t leaving, std::span<const EntityId> tail);

  /// Drops every row, and leaves their slots to the caller.
  void clear();

  void write(std::size_t column, std::uint32_t row, const std::byte* value);

  /// Gives a column room in the store that its type has now. The former store is left as it is.
  void renew_column(std::size_t column);

  [[nodiscard]] const std::vector<TypeId>& types() const { return types_; }
  /// The transient components that these entities had when they were saved, and have neither gained
  /// nor lost since. They keep the rows apart, and so in the order of the game that was saved.
  [[nodiscard]] const std::vector<std::string>& unsaved() const { return unsaved_; }
  [[nodiscard]] std::optional<std::size_t> column_of(TypeId type) const;
  [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }
  [[nodiscard]] std::uint32_t rows() const { return rows_; }
  /// That of its storage when its rows last came, went or moved.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  /// Null for a tag.
  [[nodiscard]] ColumnStore* store(std::size_t column) const { return stores_[column]; }

  /// Null for a tag.
  [[nodiscard]] const std::byte* value(std::size_t column, std::uint32_t row) const {
    return stores_[column] == nullptr ? nullptr : stores_[column]->live(offset(column, row));
  }

  /// Empty for a tag.
  [[nodiscard]] std::span<std::byte> values(std::size_t column, const Chunk& chunk) const;

  [[nodiscard]] std::span<const EntityId> entities(const Chunk& chunk) const {
    return {storage_.entities.segment().as<EntityId>(chunk.entities), chunk.rows};
  }

 private:
  [[nodiscard]] std::uint64_t offset(std::size_t column, std::uint32_t row) const {
    return chunks_[row / kChunkRows].columns[column] +
           (std::uint64_t{row % kChunkRows} * stores_[column]->value_size());
  }

  [[nodiscard]] EntityId& entity_at(std::uint32_t row) const {
    return storage_.entities.segment().as<EntityId>(
        chunks_[row / kChunkRows].entities)[row % kChunkRows];
  }

  Chunk& chunk_with_room(std::size_t wanted);
  void drop_last_chunk();
  void set_capacity(Chunk& chunk, std::uint32_t capacity);

  TableStorage& storage_;
  std::vector<TypeId> types_;
  std::vector<std::string> unsaved_;
  std::vector<ColumnStore*> stores_;
  std::vector<Chunk> chunks_;
  std::uint32_t rows_ = 0;
  std::uint64_t version_ = 0;

  friend class CopyQueue;
  mutable std::vector<bool> is_queued_;  // For each column.
};

/// A column of a table, in all its chunks.
struct ColumnRef {
  const Table* table;
  std::size_t column;

  [[nodiscard]] TypeId type() const { return table->types()[column]; }
  friend bool operator==(ColumnRef, ColumnRef) = default;
};

/// Some rows of one chunk of a column.
struct RowsRef {
  ColumnRef column;
  const Table::Chunk* chunk;
  std::span<const std::uint32_t> rows;
};

}  // namespace holm::ecs
