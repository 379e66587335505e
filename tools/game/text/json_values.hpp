// Building small trees of JSON.
#pragma once

#include <json/value.h>

#include <functional>
#include <string>
#include <utility>

namespace holm::tools {

template <typename Items, typename Convert = std::identity>
Json::Value list_of(Items&& items, Convert convert = {}) {
  Json::Value list(Json::arrayValue);
  for (const auto& item : items) list.append(std::invoke(convert, item));
  return list;
}

inline Json::Value object(std::initializer_list<std::pair<const char*, Json::Value>> members) {
  Json::Value json(Json::objectValue);
  for (const auto& [key, value] : members) json[key] = value;
  return json;
}

inline Json::Value or_null(const std::string& text) { return text.empty() ? Json::Value() : text; }

}  // namespace holm::tools
