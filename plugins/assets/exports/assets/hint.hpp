// The end of a message about an asset that is missing.
#pragma once

#include <assets/file.hpp>
#include <holm/suggestion.hpp>
#include <vector>

namespace assets {

/// `; did you mean "jump.wav"?`, or nothing if no asset has a name that is near. To stay quick, it
/// looks at no more than 10,000 files.
inline std::string hint(const std::string& name) {
  namespace fs = std::filesystem;
  std::vector<std::string> folders{"assets"};
  std::ifstream list("build/asset-folders");
  for (std::string folder; std::getline(list, folder);) folders.push_back(folder);

  std::vector<std::string> known;
  int budget = 10'000;
  for (const std::string& folder : folders) {
    std::error_code error;
    for (fs::recursive_directory_iterator each(folder, error), end; each != end && budget-- > 0;
         each.increment(error)) {
      if (!each->is_regular_file(error)) continue;
      std::string other = each->path().lexically_relative(folder);
      // The right file, in another folder or format, is too many edits away to be found by them.
      if (each->path().stem() == fs::path(name).stem()) return "; did you mean \"" + other + "\"?";
      if (other.size() <= name.size() + 3 && name.size() <= other.size() + 3) {
        known.push_back(std::move(other));
      }
    }
  }
  std::ranges::sort(known);
  return holm::suggestion(name, known);
}

}  // namespace assets
