// What the plugin's macros have registered by the time that main() begins.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "holm/data/detail/describe.hpp"

namespace holm::detail {

/// In no particular order.
std::span<TypeEntry* const> registered_types();

/// Of a field, or of the type itself if `field` is empty. They are sorted, and come once each,
/// however many files declared them and in whatever order.
std::vector<Attribute> attributes_of(const Shape& shape, std::string_view field);

/// Of a field or enumerator, or of the type itself if `member` is empty, in the order given.
std::span<const std::string_view> former_names_of(const Shape& shape, std::string_view member);

/// False if the shape is no struct with a default.
bool make_default(const Shape& shape, void* storage);

bool is_transient(const Shape& shape);

}  // namespace holm::detail
