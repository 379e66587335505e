// The numbers of a glTF file. tinygltf checks few of its indices and offsets, so all are checked
// here.
#pragma once

#include <tiny_gltf.h>

#include <glm/glm.hpp>
#include <stdexcept>
#include <vector>

template <class Item>
const Item& gltf_item(const std::vector<Item>& items, int index, const char* what) {
  if (index >= 0 && static_cast<std::size_t>(index) < items.size()) return items[index];
  throw std::runtime_error(std::string("it has no ") + what + " " + std::to_string(index));
}

inline constexpr std::size_t kMaxVertices = std::size_t{1} << 23U;

/// What an element lacks is from (0, 0, 0, 1). Throws std::runtime_error.
std::vector<glm::vec4> read_accessor(const tinygltf::Model& file, int index);
