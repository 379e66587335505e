#include "manifest_diff.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <vector>

namespace {

constexpr std::size_t kMaxDifferences = 8;

struct Differences {
  using Entries = google::protobuf::Map<std::string, std::string>;

  std::vector<std::string> missing;
  std::vector<std::string> unequal;

  void find(const Entries& ours, const Entries& servers, bool quotes) {
    for (const auto& [name, theirs] : servers) {
      if (!ours.contains(name)) {
        missing.push_back("only the server has " + name);
      } else if (ours.at(name) != theirs) {
        unequal.push_back(
            quotes ? absl::StrCat(name, " is ", ours.at(name), " here, and ", theirs, " there")
                   : name + " differs");
      }
    }
    for (const auto& entry : ours) {
      if (!servers.contains(entry.first)) missing.push_back("the server lacks " + entry.first);
    }
    std::ranges::sort(missing);
    std::ranges::sort(unequal);
  }
};

}  // namespace

std::string describe_differences(const wire::Manifest& ours, const wire::Manifest& servers) {
  Differences found;
  found.find(ours.types(), servers.types(), true);
  found.find(ours.content(), servers.content(), false);
  std::vector<std::string> all = std::move(found.missing);
  all.insert(all.end(), found.unequal.begin(), found.unequal.end());
  std::string text;
  for (std::size_t i = 0; i < std::min(all.size(), kMaxDifferences); ++i) text += "\n  " + all[i];
  if (all.size() > kMaxDifferences)
    text += "\n  and " + std::to_string(all.size() - kMaxDifferences) + " more";
  return text;
}
