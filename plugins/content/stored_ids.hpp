// The places in the world that name records: the fields that a rule marks, and all effects.
#pragma once

#include <holm/holm.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "libs/content/rename/respelling.hpp"

class StoredIds {
 public:
  /// The names that lead to a field, through any lists and arrays.
  using Path = std::vector<std::string>;
  /// None for a field of effects.
  using Rules = std::vector<const holm::content::ReferenceRule*>;

  StoredIds(const holm::Plugin& plugin, const holm::content::Schemas& schemas);

  /// Adds all of a system's queries, and the last of its resources.
  void add_access(holm::SystemOptions& options) const;
  /// Takes the parameters of such a system.
  void change(const holm::content::NewId& new_id, std::span<const holm::UntypedQuery> queries,
              holm::UntypedResources resources) const;

 private:
  struct Holder {
    const holm::Type* type;
    std::map<Path, Rules> fields = {};
  };

  const holm::content::Schemas& schemas_;
  std::vector<Holder> components_;
  std::vector<Holder> resources_;
};
