#pragma once

#include <functional>
#include <string>
#include <vector>

#include "holm/v1/snapshot.pb.h"

namespace holm::tools {

/// A component, and the names that lead to text in it, through any lists.
struct TextField {
  std::string type;
  std::vector<std::string> path;
};

/// The texts of each field, in the order of the fields. Empty texts are left out.
using FieldTexts = std::vector<std::vector<std::string>>;

/// Calls `visit` for each entity of a compiled scene that has the first field's component.
void each_entity_with(const v1::Snapshot& scene, const std::vector<TextField>& fields,
                      const std::function<void(const FieldTexts&)>& visit);

}  // namespace holm::tools
