#pragma once

#include <json/value.h>

#include <map>
#include <string>
#include <vector>

#include "tools/game/values/type_names.hpp"

namespace holm::tools {

/// What a node's extras say. Each message is "cause; way out".
struct Extras {
  /// By full name, as a scene would have them. Null takes a component away.
  Json::Value components{Json::objectValue};
  std::vector<std::string> errors;
  std::vector<std::string> warnings;  ///< Of keys that are ignored, and may have been meant.
};

/// Finds components among Blender's custom properties, where other tools keep their data too.
class ExtrasReader {
 public:
  ExtrasReader(std::span<const v1::Type> types, const TypeNames& names);

  Extras read(std::string json);

 private:
  void read_key(const std::string& key, Json::Value value, Extras& extras);
  void read_unknown(const std::string& name, bool has_fields, const Json::Value& value,
                    Extras& extras);

  const TypeNames& names_;
  std::vector<std::string> short_names_;
  /// By the unknown name, which a level may have on each node.
  std::map<std::string, std::string> suggestions_;
};

}  // namespace holm::tools
