#pragma once

#include <optional>

#include "libs/content/schemas/shape.hpp"
#include "libs/text/document.hpp"

namespace holm::content {

/// Nothing if the schema has a mistake. The shape points into the shelf's documents.
std::optional<Shape> read_shape(const Document& schema, Shelf& shelf, Problems& problems);

}  // namespace holm::content
