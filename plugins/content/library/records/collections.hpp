// The data/ folders.
#pragma once

#include <set>
#include <string>

#include "plugins/content/library/records/checker.hpp"

namespace holm::content {

/// Fills `content.records`. Returns the collections that may have more records than could be read.
std::set<std::string> read_collections(Shelf& shelf, Reading reading, Checker& checker,
                                       Findings& findings, Content& content);

/// What is wrong with `id`, as "cause; way out", if it cannot be one.
std::optional<std::string> fault_in_id(const std::string& id);

}  // namespace holm::content
