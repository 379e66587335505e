// Whether the plugins have what their packages' schemas require.
#pragma once

#include <vector>

#include "tools/building/builder.hpp"
#include "tools/content/content_types.hpp"

namespace holm::tools {

/// An error for each effect kind and computed word whose manual system is missing or mistyped, and
/// for each word whose field is. Packages that could not be built are passed over.
void check_schema_requirements(const content::Layout& layout, const content::Schemas& schemas,
                               const std::vector<ContentType>& types,
                               const std::vector<Build>& builds, ErrorList& errors);

}  // namespace holm::tools
