#include "tools/game/values/type_names.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/game/text/error_list.hpp"

namespace holm::tools {
namespace {

bool has_role(const v1::Type& type, std::initializer_list<v1::Role> roles) {
  return std::ranges::count(roles, type.role()) > 0;
}

std::string noun(v1::Role role) {
  switch (role) {
    case v1::ROLE_COMPONENT:
      return "component";
    case v1::ROLE_RESOURCE:
      return "resource";
    case v1::ROLE_EVENT:
      return "event";
    case v1::ROLE_MESSAGE:
      return "message";
    default:
      return "options type";
  }
}

}  // namespace

TypeNames::TypeNames(std::span<const v1::Type> types, Precedence precedence)
    : precedence_(std::move(precedence)) {
  for (const v1::Type& type : types) {
    names_[type.name()].push_back(&type);
    names_[type.name().substr(type.name().find('.') + 1)].push_back(&type);
  }
}

std::span<const v1::Type* const> TypeNames::meanings(const std::string& name) const {
  const auto named = names_.find(name);
  if (named == names_.end()) return {};
  return named->second;
}

std::vector<const v1::Type*> TypeNames::highest_ranked(
    const std::string& name, std::initializer_list<v1::Role> roles) const {
  std::vector<const v1::Type*> types;
  std::ranges::copy_if(meanings(name), std::back_inserter(types),
                       [&](const v1::Type* type) { return has_role(*type, roles); });
  precedence_.keep_highest_ranked(types, [](const v1::Type* type) { return type->name(); });
  return types;
}

const v1::Type* TypeNames::find(const std::string& name,
                                std::initializer_list<v1::Role> roles) const {
  const std::vector<const v1::Type*> types = highest_ranked(name, roles);
  return types.size() == 1 ? types.front() : nullptr;
}

std::string TypeNames::explain(const std::string& name,
                               std::initializer_list<v1::Role> roles) const {
  std::vector<std::string> known;
  for (const auto& [spelling, types] : names_) {
    for (const v1::Type* type : types) {
      if (has_role(*type, roles)) known.push_back(spelling);
    }
  }
  std::vector<std::string> candidates;
  for (const v1::Type* type : highest_ranked(name, roles)) candidates.push_back(type->name());
  if (!candidates.empty()) {
    return absl::StrCat(quote(name), " is ambiguous; write one of ", quote_all(candidates));
  }
  const std::string wanted =
      absl::StrJoin(roles, " or ", [](std::string* out, v1::Role role) { *out += noun(role); });
  if (const auto others = meanings(name); !others.empty()) {
    const v1::Type& type = *others.front();
    return absl::StrCat(type.name(),
                        has_role(type, {v1::ROLE_EVENT, v1::ROLE_OPTIONS}) ? " is an " : " is a ",
                        noun(type.role()), "; name a ", wanted);
  }
  return absl::StrCat("no ", wanted, " ", quote(name), "; ",
                      suggest(name, known, "add the package that declares it to game.toml"));
}

}  // namespace holm::tools
