// Whether the plugins have what their packages' schemas promise.
#pragma once

#include <vector>

#include "tools/content/content_types.hpp"
#include "tools/packages/builder.hpp"

namespace holm::tools {

/// A mistake for each effect kind and computed word whose manual system is missing or mistyped, and
/// for each word whose field is. Packages that could not be built are passed over.
void check_promises(const content::Layout& layout, const content::Schemas& schemas,
                    const std::vector<ContentType>& types, const std::vector<Build>& builds,
                    Mistakes& mistakes);

}  // namespace holm::tools
