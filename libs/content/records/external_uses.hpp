// What names records from outside the data: scenes, prefabs, other files and the schemas
// themselves.
#pragma once

#include "libs/content/records/checker.hpp"

namespace holm::content {

/// In a game's folder, as of its last build. Each line has a package, or nothing for the game, then
/// a space, and a type whose short name means another type in that one's scenes.
inline constexpr const char* kShadowedTypesFile = "build/shadowed-types";

void check_samples(const Schemas& schemas, Checker& checker);
void search_scenes(DocumentCache& cache, const Schemas& schemas, Checker& checker,
                   Findings& findings);
void search_files(DocumentCache& cache, const Schemas& schemas, Checker& checker,
                  Findings& findings);

}  // namespace holm::content
