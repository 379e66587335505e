#include "holm/world/detail/recorder.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

namespace holm::detail {
namespace {

/// Commands that alternate close a record at every call, so the first step is kept cheap.
constexpr std::size_t kFirstCapacity = 16;

std::size_t header_size(const Signature& signature) {
  return sizeof(layout::CommandHeader) +
         layout::padded(signature.types.size() * sizeof(std::uint32_t));
}

}  // namespace

void Recorder::begin(std::span<std::byte> buffer) {
  buffer_ = buffer;
  closed_size_ = 0;
  open_ = nullptr;
}

void Recorder::add_record(const Signature& signature, std::size_t rows, std::uint32_t scene) {
  if (rows > layout::kMaxRowsPerRun) {
    throw std::length_error("a batch of " + std::to_string(rows) + " is over the limit of " +
                            std::to_string(layout::kMaxRowsPerRun) + " in one run");
  }
  open(signature, rows);
  rows_ = rows;
  close(scene);
}

std::size_t Recorder::finish() {
  close();
  return closed_size_;
}

void Recorder::make_room(const Signature& signature) {
  if (open_ != &signature) {
    open(signature, kFirstCapacity);
    return;
  }
  std::size_t row_size = 1;
  for (const Column& column : columns_) row_size += column.value_size;
  // Near the end of the buffer, doubling would refuse rows that fit.
  const std::size_t fitting = (buffer_.size() - closed_size_ - open_size_) / row_size;
  resize(capacity_ + std::max<std::size_t>(std::min(fitting, capacity_), 1));
}

void Recorder::open(const Signature& signature, std::size_t capacity) {
  close();
  columns_.clear();
  if (layout::has_entities(signature.op)) columns_.push_back({nullptr, sizeof(Entity)});
  if (layout::has_values(signature.op)) {
    for (const TypeEntry* type : signature.types) columns_.push_back({nullptr, type->shape->size});
  }
  open_ = &signature;
  rows_ = 0;
  capacity_ = 0;
  resize(capacity);
}

void Recorder::resize(std::size_t capacity) {
  std::size_t size = header_size(*open_);
  for (const Column& column : columns_) size += layout::padded(capacity * column.value_size);
  if (size > buffer_.size() - closed_size_) {
    throw std::length_error("the commands and events of one run may take " +
                            std::to_string(buffer_.size() >> 20U) + " MiB");
  }

  const auto move_to = [this](Column& column, std::byte* values) {
    if (rows_ > 0 && values != column.values) {
      std::memmove(values, column.values, rows_ * column.value_size);
    }
    column.values = values;
  };
  // Columns that move up go last first, and those that move down first first, so that none
  // overwrites one that has yet to move.
  std::byte* const record = buffer_.data() + closed_size_;
  if (capacity > capacity_) {
    std::byte* next = record + size;
    for (auto column = columns_.rbegin(); column != columns_.rend(); ++column) {
      next -= layout::padded(capacity * column->value_size);
      move_to(*column, next);
    }
  } else {
    std::byte* next = record + header_size(*open_);
    for (Column& column : columns_) {
      move_to(column, next);
      next += layout::padded(capacity * column.value_size);
    }
  }
  capacity_ = capacity;
  open_size_ = size;
}

void Recorder::close(std::uint32_t scene) {
  if (open_ != nullptr && rows_ > 0) {
    resize(rows_);
    const layout::CommandHeader header{open_->op, static_cast<std::uint32_t>(rows_),
                                       static_cast<std::uint32_t>(open_->types.size()), scene};
    std::byte* next = buffer_.data() + closed_size_;
    std::memcpy(next, &header, sizeof(header));
    next += sizeof(header);
    for (const TypeEntry* type : open_->types) {
      std::memcpy(next, &type->id, sizeof(type->id));
      next += sizeof(type->id);
    }
    closed_size_ += open_size_;
  }
  open_ = nullptr;
}

}  // namespace holm::detail
