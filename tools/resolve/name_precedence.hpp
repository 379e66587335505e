// The precedence of short names among a game's packages.
#pragma once

#include <span>

#include "holm/v1/types.pb.h"
#include "tools/game/values/short_names.hpp"
#include "tools/resolve/resolve.hpp"

namespace holm::tools {

/// For names in the files of `package`, or in the game's if that is empty.
Precedence precedence_in(const Composition& composition, const std::string& package);

/// Writes kOwnPackagesFile and content::kShadowedTypesFile in `folder`, for those who resolve
/// names without the game's packages at hand.
void write_precedence(const fs::path& folder, const Composition& composition,
                      std::span<const v1::Type> types);

}  // namespace holm::tools
