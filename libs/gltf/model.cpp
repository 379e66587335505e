#include "libs/gltf/model.hpp"

#include <algorithm>

namespace holm::gltf {
namespace {

template <class Item>
int place_of_name(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? kNone : static_cast<int>(found - items.begin());
}

}  // namespace

int Model::find_node(std::string_view name) const { return place_of_name(nodes, name); }
int Model::find_clip(std::string_view name) const { return place_of_name(clips, name); }

}  // namespace holm::gltf
