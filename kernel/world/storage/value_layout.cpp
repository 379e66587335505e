#include "kernel/world/storage/value_layout.hpp"

#include <algorithm>

namespace holm::ecs {
namespace {

using Sort = ValueLayout::Sort;
using Runs = std::vector<ValueLayout::Run>;

Sort sort_of(Kind kind) {
  switch (kind) {
    case Kind::kBool:
      return Sort::kBools;
    case Kind::kF32:
      return Sort::kFloats;
    case Kind::kF64:
      return Sort::kDoubles;
    case Kind::kEntity:
      return Sort::kEntities;
    default:
      return Sort::kIntegers;
  }
}

void append(Runs& runs, ValueLayout::Run run, std::uint32_t shift) {
  run.offset += shift;
  const bool continues = !runs.empty() && run.sort != Sort::kHandle &&
                         runs.back().sort == run.sort &&
                         runs.back().offset + runs.back().size == run.offset;
  if (continues) {
    runs.back().size += run.size;
  } else {
    runs.push_back(std::move(run));
  }
}

Runs flatten(const Shape& shape) {
  Runs runs;
  if (shape.kind == Kind::kStruct) {
    for (const Field& field : shape.fields) {
      for (const auto& run : flatten(field.shape)) append(runs, run, field.offset);
    }
  } else if (shape.kind == Kind::kArray) {
    const Runs element = flatten(shape.element[0]);
    for (std::uint32_t i = 0; i < shape.count; ++i) {
      for (const auto& run : element) append(runs, run, i * shape.element[0].size);
    }
  } else if (shape.kind == Kind::kString || shape.kind == Kind::kList) {
    const Shape byte{.kind = Kind::kU8, .size = 1};
    const Shape& element = shape.kind == Kind::kList ? shape.element[0] : byte;
    runs.push_back({Sort::kHandle, 0, shape.size, std::make_shared<ValueLayout>(element)});
  } else {
    runs.push_back({sort_of(shape.kind), 0, shape.size, nullptr});
  }
  return runs;
}

}  // namespace

ValueLayout::ValueLayout(const Shape& shape) : size(shape.size), runs(flatten(shape)) {
  std::uint32_t covered = 0;
  for (const Run& run : runs) {
    covered += run.size;
    has_handles |= run.sort == Sort::kHandle;
    has_entities |= run.sort == Sort::kEntities || (run.element && run.element->has_entities);
  }
  has_padding = covered != size;
}

bool ValueLayout::equal(const std::byte* left, const std::byte* right) const {
  if (!has_padding) return std::memcmp(left, right, size) == 0;
  return std::ranges::all_of(runs, [&](const Run& run) {
    return std::memcmp(left + run.offset, right + run.offset, run.size) == 0;
  });
}

void ValueLayout::clear_padding(std::byte* value) const {
  std::uint32_t end = 0;
  for (const Run& run : runs) {
    std::memset(value + end, 0, run.offset - end);
    end = run.offset + run.size;
  }
  std::memset(value + end, 0, size - end);
}

std::int64_t load_integer(Kind kind, const std::byte* from) {
  switch (kind) {
    case Kind::kBool:
      return load<std::uint8_t>(from) != 0 ? 1 : 0;
    case Kind::kI8:
      return load<std::int8_t>(from);
    case Kind::kI16:
      return load<std::int16_t>(from);
    case Kind::kI32:
      return load<std::int32_t>(from);
    case Kind::kU8:
      return load<std::uint8_t>(from);
    case Kind::kU16:
      return load<std::uint16_t>(from);
    case Kind::kU32:
      return load<std::uint32_t>(from);
    default:
      return load<std::int64_t>(from);
  }
}

}  // namespace holm::ecs
