// The types that a game's schemas add to the package `content`.
//
// Its plugin finds them by their attributes: `collection`, with `extension` if it is one; `effect`;
// and `word`.
#pragma once

#include <string>
#include <vector>

#include "holm/v1/game.pb.h"
#include "libs/content/schemas/schemas.hpp"

namespace holm::tools {

struct ContentType {
  std::string package;  ///< Whose schema it comes from; empty for the game's.
  v1::Type type;
};

/// `content` is what its plugin declares. Those types keep their names, and these give way.
std::vector<ContentType> content_types(const content::Schemas& schemas,
                                       const v1::Declarations& content);

/// The type that has the attribute with this value. There must be one.
const v1::Type& type_with(const std::vector<ContentType>& types, const std::string& attribute,
                          const std::string& value);

}  // namespace holm::tools
