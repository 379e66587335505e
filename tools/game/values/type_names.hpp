#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "holm/v1/types.pb.h"
#include "tools/game/values/short_names.hpp"

namespace holm::tools {

/// A game's types by the names that people write: in full, or without the package.
class TypeNames {
 public:
  /// `types` must outlive it.
  explicit TypeNames(std::span<const v1::Type> types, Precedence precedence = {});

  /// Every type that `name` could mean, whatever its role.
  [[nodiscard]] std::span<const v1::Type* const> meanings(const std::string& name) const;

  /// Null unless `name` means exactly one type of those roles, given their precedence.
  [[nodiscard]] const v1::Type* find(const std::string& name,
                                     std::initializer_list<v1::Role> roles) const;

  /// Why find() gives null, and the way out.
  [[nodiscard]] std::string explain(const std::string& name,
                                    std::initializer_list<v1::Role> roles) const;

 private:
  [[nodiscard]] std::vector<const v1::Type*> highest_ranked(
      const std::string& name, std::initializer_list<v1::Role> roles) const;

  Precedence precedence_;
  std::map<std::string, std::vector<const v1::Type*>> names_;
};

}  // namespace holm::tools
