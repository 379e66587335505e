#include "kernel/schedule/start_hooks.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace holm::ecs {
namespace {

absl::string_view own_part(const std::string& key) {
  return absl::string_view(key).substr(key.find('.') + 1);
}

bool is_positional(const std::string& key) {
  absl::string_view name = own_part(key);
  unsigned position = 0;
  return name == "start" ||
         (absl::ConsumePrefix(&name, "start-") && absl::SimpleAtoi(name, &position));
}

struct PackageHooks {
  std::set<std::string> known;       // The keys that present hooks are known by.
  std::vector<std::string> unknown;  // Those of the other hooks.
};

// Returns whether there is doubt.
bool match_package(const std::string& package, PackageHooks hooks, RunCounts& runs) {
  std::vector<std::string> gone;
  for (auto entry = runs.lower_bound(package + ".start");
       entry != runs.end() && entry->first.starts_with(package + ".start"); ++entry) {
    const auto& [key, count] = *entry;
    if (count > 0 && !hooks.known.contains(key) &&
        (is_positional(key) || key.starts_with(package + ".start:")))
      gone.push_back(key);
  }
  if (gone.empty()) return false;

  // Hooks with no name account for those that had none, and then one with a name is new.
  const auto unnamed = std::ranges::count_if(hooks.unknown, is_positional);
  if (std::ranges::all_of(gone, is_positional) && unnamed >= std::ssize(gone))
    std::erase_if(hooks.unknown, std::not_fn(is_positional));
  for (const std::string& key : gone) {
    if (!is_positional(key)) {
      runs[key] = 0;
    } else if (!hooks.unknown.empty()) {
      runs.erase(key);
    }
  }
  for (const std::string& key : hooks.unknown) runs[key] = 1;
  return hooks.unknown.size() > gone.size();
}

}  // namespace

std::string start_key(const Composition& composition, const System& hook) {
  const auto is_alike = [&](const Composition::Member& other) {
    return other.system.identity == hook.identity &&
           package_of(other.system.name) == package_of(hook.name);
  };
  if (hook.identity.empty() || std::ranges::count_if(composition.members, is_alike) > 1)
    return hook.name;
  return std::string(package_of(hook.name)) + ".start:" + hook.identity;
}

std::vector<std::string> match_start_hooks(const Composition& composition, RunCounts& runs) {
  std::map<std::string, PackageHooks> packages;
  for (const Composition::Member& member : composition.members) {
    PackageHooks& hooks = packages[std::string(package_of(member.system.name))];
    if (member.system.trigger != Trigger::kStart) {
      hooks.known.insert(member.system.name);
      continue;
    }
    const std::string key = start_key(composition, member.system);
    if (runs.contains(key) && !is_positional(key)) {
      hooks.known.insert(key);
      runs[key] = 1;
    } else if (member.runs() || runs.contains(member.system.name)) {
      hooks.unknown.push_back(key);
    }
  }

  std::vector<std::string> doubts;
  for (auto& [package, hooks] : packages) {
    if (!match_package(package, std::move(hooks), runs)) continue;
    doubts.push_back(absl::StrCat(
        package,
        " has more start hooks than this world has had, and nothing tells which are new, so none "
        "of those runs; give each a name, and do not add one while you rename another"));
  }
  return doubts;
}

}  // namespace holm::ecs
