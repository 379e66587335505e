#include "libs/content/schemas/schema_names.hpp"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <charconv>

#include "libs/content/schemas/keywords.hpp"

namespace holm::content {
namespace {

std::string text_at(const Json::Value& schema, const char* keyword) {
  const Json::Value* value = member_of(schema, keyword);
  return value != nullptr && value->isString() ? value->asString() : "";
}

std::string folder_of(const std::string& address) {
  return address.substr(0, address.rfind('/') + 1);
}

// RFC 3986, as far as comparing two addresses needs it.
std::string absolute(const std::string& address, const std::string& base) {
  static const RE2 kSite("([A-Za-z][A-Za-z0-9+.-]*:(?://[^/]*)?)(.*)");
  if (RE2::FullMatch(address, kSite)) return address;
  std::string site;
  std::string path = base;
  RE2::FullMatch(base, kSite, &site, &path);
  return site + (fs::path(folder_of(path)) / address).lexically_normal().string();
}

}  // namespace

SchemaNames::SchemaNames(const Json::Value& root) : root_(root), resources_{{&root, {}}} {
  add(root, &root);
}

// A file of parts may keep its schemas under any key, so only what is surely data is passed over.
void SchemaNames::add(const Json::Value& schema, const Json::Value* resource) {
  if (schema.isArray()) {
    for (const Json::Value& each : schema) add(each, resource);
  }
  if (!schema.isObject()) return;
  const std::pair<std::string, std::string> id =
      absl::StrSplit(text_at(schema, "$id"), absl::MaxSplits('#', 1));
  if (!id.first.empty()) {
    std::string address = absolute(id.first, resources_[resource].address);
    resource = &schema;
    resources_[resource].address = std::move(address);
  }
  for (const std::string& anchor : {percent_decoded(id.second), text_at(schema, "$anchor")}) {
    if (!anchor.empty()) resources_[resource].anchors.emplace(anchor, &schema);
  }
  if (schema.isMember("$ref")) resource_of_[&schema] = resource;
  for (const auto& [key, value] : members_of(schema)) {
    if (key == "$defs" || key == "definitions" ||
        value_type_of(key) == KeywordValue::kSchemaTable) {
      for (const Json::Value& each : *value) add(each, resource);
    } else if (key != "const" && key != "enum" && key != "default" && key != "examples") {
      add(*value, resource);
    }
  }
}

const Json::Value* SchemaNames::resource(const Json::Value& schema,
                                         const std::string& address) const {
  const auto found = resource_of_.find(&schema);
  const Json::Value* own = found != resource_of_.end() ? found->second : &root_;
  if (address.empty()) return own;
  const std::string wanted = absolute(address, resources_.at(own).address);
  for (const auto& [value, each] : resources_) {
    if (each.address == wanted) return value;
  }
  return nullptr;
}

std::string SchemaNames::file(const std::string& address) const {
  const std::string& own = resources_.at(&root_).address;
  const std::string folder = folder_of(own);
  const std::string whole = absolute(address, own);
  return whole.starts_with(folder) ? whole.substr(folder.size()) : address;
}

const std::map<std::string, const Json::Value*>& SchemaNames::anchors(
    const Json::Value& resource) const {
  return resources_.at(&resource).anchors;
}

std::string percent_decoded(const std::string& text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char* digits = text.data() + at + 1;
    unsigned char byte = text[at];
    unsigned char escaped = 0;
    if (byte == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
      byte = escaped;
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace holm::content
