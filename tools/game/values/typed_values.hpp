// Entities, fields and values as a person types them on the command line. Each function throws an
// Error that says what is wrong.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "holm/v1/frame.pb.h"
#include "tools/game/values/type_names.hpp"

namespace holm::tools {

/// The changes for `holm set`. `target` is TYPE, TYPE.FIELD or a longer path. An object changes
/// only the fields that it names.
std::vector<v1::Post::Set> read_assignment(const TypeNames& types,
                                           const std::optional<std::string>& entity,
                                           const std::string& target, const std::string& value);

/// The type's default, with the fields that `json` gives.
v1::Values read_argument(const v1::Type& type, const std::string& json);

}  // namespace holm::tools
