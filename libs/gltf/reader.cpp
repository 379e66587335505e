#include "libs/gltf/reader.hpp"

#include <absl/strings/str_cat.h>

#include <new>
#include <unordered_map>

#include "libs/gltf/sections.hpp"

namespace holm::gltf {

void make_unique(std::vector<std::string>& names, const std::string& word) {
  // For each name that is taken, the last suffix that was tried with it.
  std::unordered_map<std::string, int> suffixes;
  std::vector<std::size_t> unnamed;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() || !suffixes.emplace(names[i], 0).second) unnamed.push_back(i);
  }
  for (const std::size_t i : unnamed) {
    const std::string stem = names[i].empty() ? word + std::to_string(i) : names[i];
    for (names[i] = stem; !suffixes.emplace(names[i], 0).second;) {
      names[i] = absl::StrCat(stem, ".", absl::Dec(++suffixes[stem], absl::kZeroPad3));
    }
  }
}

Model read(const std::filesystem::path& path, Detail detail,
           std::vector<std::string>& dependencies) try {
  Document document(path, dependencies);
  Model model;
  const std::vector<int> places = read_nodes(document, model);
  if (detail == Detail::kHierarchy) return model;
  read_inverse_binds(document, model);
  read_materials(document, detail == Detail::kEverything, model);
  read_clips(document, places, model);
  if (detail != Detail::kNodes) read_primitives(document, model);
  return model;
} catch (const std::bad_alloc&) {
  throw std::runtime_error("there is not enough memory for it");
} catch (const std::length_error&) {
  throw std::runtime_error("there is not enough memory for it");
}

}  // namespace holm::gltf
