#pragma once

#include <functional>
#include <string>
#include <vector>

#include "holm/layout/entity.hpp"
#include "holm/v1/snapshot.pb.h"

namespace holm::tools {

/// A component, and the names that lead to text in it, through any lists.
struct TextField {
  std::string type;
  std::vector<std::string> path;
};

struct FieldText {
  layout::EntityId entity = layout::kNullEntity;
  layout::EntityId parent = layout::kNullEntity;
  std::string text;
};

/// Calls `visit` for each text of that field in a compiled scene, unless it is empty.
void each_text(const v1::Snapshot& scene, const TextField& field,
               const std::function<void(const FieldText&)>& visit);

}  // namespace holm::tools
