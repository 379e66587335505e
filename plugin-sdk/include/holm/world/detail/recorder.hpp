// Writes a run's commands into the outbox, in the format of holm/layout/command.hpp.
//
// The last record stays open, with spare rows in each of its columns, so that a command of the same
// kind only fills in one more row. Closing it removes the spare rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "holm/data/detail/describe.hpp"
#include "holm/layout/command.hpp"
#include "holm/system/detail/callable.hpp"
#include "holm/world/detail/parallel.hpp"

namespace holm::detail {

/// What commands must have in common to share a record. Compared by address.
struct Signature {
  layout::Op op;
  std::span<const TypeEntry* const> types;
};

template <layout::Op Operation, class... Components>
struct SignatureOf {
  static_assert(all_different<Components...>, "holm: a command names one component twice");
  static constexpr std::array<const TypeEntry*, sizeof...(Components)> kTypes{
      entry_as<Components, Role::kComponent>()...};
  static constexpr Signature kValue{Operation, kTypes};
};

class Recorder {
 public:
  /// Forgets all records. New ones go in `buffer`.
  void begin(std::span<std::byte> buffer);

  /// Adds a row to a record of `signature`, and returns its number there.
  std::size_t add_row(const Signature& signature) {
    require_serial("holm::Commands");
    if (open_ != &signature || rows_ == capacity_) [[unlikely]] {
      make_room(signature);
    }
    return rows_++;
  }

  /// Adds a whole record, whose columns stay where they are for the rest of the run.
  void add_record(const Signature& signature, std::size_t rows, std::uint32_t scene = 0);

  /// Of the last record: its entities, if it has any, then the values of each type, if it has any.
  [[nodiscard]] std::byte* column(std::size_t index) const { return columns_[index].values; }

  /// The size of all the records.
  std::size_t finish();

 private:
  struct Column {
    std::byte* values;
    std::size_t value_size;
  };

  void make_room(const Signature& signature);
  void open(const Signature& signature, std::size_t capacity);
  void resize(std::size_t capacity);
  void close(std::uint32_t scene = 0);

  std::span<std::byte> buffer_;
  std::size_t closed_size_ = 0;
  const Signature* open_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t capacity_ = 0;
  std::size_t open_size_ = 0;
  std::vector<Column> columns_;
};

}  // namespace holm::detail
