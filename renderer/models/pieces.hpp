// The connected pieces of some triangles. Vertices at one position are connected.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <span>
#include <vector>

class Pieces {
 public:
  Pieces(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices);

  [[nodiscard]] std::uint32_t of(std::uint32_t vertex) const { return pieces_[places_[vertex]]; }
  [[nodiscard]] float radius(std::uint32_t piece) const { return radii_[piece]; }
  /// Whether the faces around a vertex point opposite ways, as on a flag that has two sides.
  [[nodiscard]] bool is_on_sheet(std::uint32_t vertex) const {
    const glm::vec4 sum = facings_[places_[vertex]];
    return glm::length(glm::vec3(sum)) < 0.1F * sum.w;
  }
  /// For each piece, that of those of `indices` that are in it.
  [[nodiscard]] std::vector<float> areas(std::span<const std::uint32_t> indices) const;

 private:
  [[nodiscard]] glm::vec3 facing(const std::uint32_t* corners) const;

  std::span<const glm::vec3> positions_;
  std::vector<std::uint32_t> places_;  ///< For each vertex; the same for those at one position.
  std::vector<std::uint32_t> pieces_;  ///< For each place.
  std::vector<glm::vec4> facings_;     ///< For each place, the sums of its faces and their areas.
  std::vector<float> radii_;
};
