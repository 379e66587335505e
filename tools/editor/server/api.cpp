#include "tools/editor/server/api.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "libs/content/documents/document.hpp"

namespace holm::editor {

const Json::Value* Request::find(const std::string& key) const {
  return content::member_of(members_, key);
}

std::string Request::text(const std::string& key) const {
  const Json::Value* value = find(key);
  if (value == nullptr) return "";
  if (!value->isString()) throw tools::Error(key + " must be a string");
  return value->asString();
}

std::uint64_t Request::count(const std::string& key, std::uint64_t fallback,
                             std::uint64_t most) const {
  const Json::Value* value = find(key);
  if (value == nullptr) return fallback;
  std::uint64_t count = 0;
  if (!(value->isString() || value->isUInt64()) || !absl::SimpleAtoi(value->asString(), &count) ||
      count > most) {
    throw tools::Error(absl::StrCat(key, " must be a whole number from 0 to ", most));
  }
  return count;
}

}  // namespace holm::editor
