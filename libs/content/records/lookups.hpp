// Whether what is named exists.
#pragma once

#include <set>
#include <string>

#include "libs/content/records/checker.hpp"

namespace holm::content {

/// Says nothing of the collections in `partial`, whose missing ids may only be unreadable.
void look_up_ids(const std::set<std::string>& partial, Content& content);
void look_up_assets(const Layout& layout, const std::vector<AssetUse>& assets,
                    Diagnostics& diagnostics);

/// Such an asset is the picture of a camera, and not a file.
inline bool is_drawn_image(std::string_view asset) { return asset.starts_with("camera:"); }

}  // namespace holm::content
