#include "tools/resolve/name_precedence.hpp"

#include <absl/strings/str_cat.h>

#include "libs/content/records/external_uses.hpp"
#include "tools/game/values/type_names.hpp"

namespace holm::tools {
namespace {

bool is_shipped(const Package& package) { return package.origin.kind == Origin::Kind::kShipped; }

std::string shadowed_in(const Composition& composition, const std::string& package,
                        std::span<const v1::Type> types) {
  const TypeNames names(types, precedence_in(composition, package));
  std::string lines;
  for (const v1::Type& type : types) {
    const v1::Type* meant =
        names.find(type.name().substr(type.name().find('.') + 1), {type.role()});
    if (meant != nullptr && meant != &type)
      absl::StrAppend(&lines, package, " ", type.name(), "\n");
  }
  return lines;
}

}  // namespace

Precedence precedence_in(const Composition& composition, const std::string& package) {
  const std::vector<Package>& all = composition.packages;
  const auto user =
      std::ranges::find_if(all, [&](const Package& each) { return each.manifest.name == package; });
  // Its author knew nothing of this game, whose types must not change what its files mean.
  const bool is_foreign = user != all.end() && user->origin.kind != Origin::Kind::kPath;
  Precedence precedence;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool is_unknown = is_foreign && !user->needs.contains(i);
    precedence.ranks[all[i].manifest.name] = (is_unknown ? 3 : 1) + (is_shipped(all[i]) ? 1 : 0);
  }
  precedence.ranks[package] = 0;
  return precedence;
}

void write_precedence(const fs::path& folder, const Composition& composition,
                      std::span<const v1::Type> types) {
  std::string own;
  std::string shadowed = shadowed_in(composition, "", types);
  for (const Package& package : composition.packages) {
    if (!is_shipped(package)) absl::StrAppend(&own, package.manifest.name, "\n");
    shadowed += shadowed_in(composition, package.manifest.name, types);
  }
  write_file(folder / kOwnPackagesFile, own);
  write_file(folder / content::kShadowedTypesFile, shadowed);
}

}  // namespace holm::tools
