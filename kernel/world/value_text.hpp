// A value as a person reads it in a report.
#pragma once

#include <string>

#include "kernel/world/storage/heap.hpp"

namespace holm::ecs {

/// Such as `{number: 37, who: 12v1, note: "late"}`. A long one ends in "...".
std::string value_text(const Shape& shape, const std::byte* value, const Heap& heap);

/// "12v1", or "null".
std::string entity_text(EntityId entity);

}  // namespace holm::ecs
