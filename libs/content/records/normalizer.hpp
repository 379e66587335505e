#pragma once

#include <string>
#include <unordered_map>

#include "libs/content/schemas/schemas.hpp"

namespace holm::content {

/// Fills in defaults and puts conditions in canonical form, in values that have no error.
class Normalizer {
 public:
  explicit Normalizer(const Schemas& schemas) : schemas_(schemas) {}

  void normalize(const Shape& shape, Json::Value& value);
  void normalize_effects(Json::Value& list);

 private:
  void normalize_object(const Shape& shape, Json::Value& object);

  const Schemas& schemas_;
  std::unordered_map<std::string, std::string> printed_;
};

}  // namespace holm::content
