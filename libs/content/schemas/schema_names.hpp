// What `$id` and `$anchor` call the schemas of one file.
#pragma once

#include <json/value.h>

#include <map>
#include <string>

namespace holm::content {

/// A resource is the file's root, or a schema in it whose `$id` is more than a fragment. A `$ref`
/// starts from the resource that it is in, and each resource has its own anchors.
class SchemaNames {
 public:
  /// `root` must outlive it.
  explicit SchemaNames(const Json::Value& root);

  /// The resource that `address` names, as written in `schema`. Null if it is not in this file.
  [[nodiscard]] const Json::Value* resource(const Json::Value& schema,
                                            const std::string& address) const;
  /// The path that `address` stands for, if this file's own `$id` stands for where it lies.
  [[nodiscard]] std::string file(const std::string& address) const;
  [[nodiscard]] const std::map<std::string, const Json::Value*>& anchors(
      const Json::Value& resource) const;

 private:
  struct Resource {
    std::string address;
    std::map<std::string, const Json::Value*> anchors;
  };

  void add(const Json::Value& schema, const Json::Value* resource);

  const Json::Value& root_;
  std::map<const Json::Value*, Resource> resources_;
  std::map<const Json::Value*, const Json::Value*> resource_of_;  ///< Each schema with a `$ref`.
};

/// With each "%20" and its like replaced. Any other "%" stays.
std::string percent_decoded(const std::string& text);

}  // namespace holm::content
