// What names records from outside the data: scenes, prefabs, other files and the schemas
// themselves.
#pragma once

#include "plugins/content/library/records/checker.hpp"

namespace holm::content {

void check_samples(const Schemas& schemas, Checker& checker);
void search_scenes(Shelf& shelf, const Schemas& schemas, Checker& checker, Findings& findings);
void search_files(Shelf& shelf, const Schemas& schemas, Checker& checker, Findings& findings);

}  // namespace holm::content
