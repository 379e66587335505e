#pragma once

#include <optional>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/schemas/shape.hpp"

namespace holm::content {

/// Nothing if the schema has an error. The shape points into the cache's documents.
std::optional<Shape> read_shape(const Document& schema, DocumentCache& cache,
                                Diagnostics& diagnostics);

}  // namespace holm::content
