#include "holm/data/list.hpp"

#include <cstdio>
#include <mutex>
#include <set>
#include <string>

#include "holm/suggestion.hpp"

namespace holm::detail {

void report_unknown_name(std::string_view name, std::span<const std::string_view> known) {
  constexpr std::size_t kMaxReported = 100;
  static std::mutex mutex;
  static std::set<std::string, std::less<>> reported;
  // An empty list says nothing about how a name is spelt.
  if (known.empty()) return;
  const std::lock_guard lock(mutex);
  if (reported.size() == kMaxReported || reported.contains(name)) return;
  const std::string& kept = *reported.emplace(name).first;
  const std::string hint = suggestion(name, std::vector<std::string>(known.begin(), known.end()));
  std::printf("the list has no \"%s\", so it reads as the default%s\n", kept.c_str(),
              hint.empty() ? "; use find() for one that may be absent" : hint.c_str());
}

}  // namespace holm::detail
