#pragma once

#include <string>
#include <unordered_map>

#include "libs/content/schemas/schemas.hpp"

namespace holm::content {

/// Fills in defaults and puts conditions in canonical form, in values that have no fault.
class Completer {
 public:
  explicit Completer(const Schemas& schemas) : schemas_(schemas) {}

  void complete(const Shape& shape, Json::Value& value);
  void complete_effects(Json::Value& list);

 private:
  void complete_object(const Shape& shape, Json::Value& object);

  const Schemas& schemas_;
  std::unordered_map<std::string, std::string> printed_;
};

}  // namespace holm::content
