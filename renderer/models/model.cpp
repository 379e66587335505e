#include "models/model.hpp"

#include <algorithm>

#include "models/bounds.hpp"

void Model::measure() {
  Bounds all;
  for (Part& part : parts) {
    Bounds bounds;
    const IndexRange& range = part.levels[0].shaded;
    for (const std::uint32_t index : std::span(indices).subspan(range.first, range.count)) {
      bounds.add(vertices[index].position);
      all.add(vertices[index].position);
    }
    part.centre = bounds.sphere();
  }
  sphere = {glm::vec3(all.sphere()), 0};
  for (const Vertex& vertex : vertices) {
    sphere.w = std::max(sphere.w, glm::distance(glm::vec3(sphere), vertex.position));
  }
}

void Model::add_flat_normals(std::size_t first_vertex, std::size_t first_index) {
  const std::size_t shared = vertices.size() - first_vertex;
  for (std::size_t i = first_index; i < indices.size(); i += 3) {
    const auto position_at = [&](int k) { return vertices[indices[i + k]].position; };
    const glm::vec3 normal =
        glm::cross(position_at(1) - position_at(0), position_at(2) - position_at(0));
    for (std::uint32_t& index : std::span(indices).subspan(i, 3)) {
      if (!bindings.empty()) bindings.push_back(bindings[index]);
      vertices.push_back(vertices[index]);
      vertices.back().normal =
          glm::length(normal) > 0 ? glm::normalize(normal) : glm::vec3(0, 1, 0);
      index = vertices.size() - 1 - shared;
    }
  }
  const auto drop_shared = [&](auto& list) {
    if (list.empty()) return;
    list.erase(list.begin() + first_vertex, list.begin() + first_vertex + shared);
  };
  drop_shared(vertices);
  drop_shared(bindings);
}
