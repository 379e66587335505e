// Whether what is named exists.
#pragma once

#include <set>
#include <string>

#include "libs/content/records/checker.hpp"

namespace holm::content {

/// Says nothing of the collections in `partial`, whose missing ids may only be unreadable.
void look_up_ids(const std::set<std::string>& partial, Content& content);
void look_up_assets(const Layout& layout, const std::vector<Findings::Asset>& assets,
                    Diagnostics& diagnostics);

}  // namespace holm::content
