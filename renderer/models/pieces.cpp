#include "models/pieces.hpp"

#include <meshoptimizer.h>

#include <numeric>

#include "models/bounds.hpp"

Pieces::Pieces(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices)
    : positions_(positions), places_(positions.size()) {
  pieces_.resize(meshopt_generateVertexRemap(places_.data(), nullptr, positions.size(),
                                             positions.data(), positions.size(),
                                             sizeof(glm::vec3)));
  facings_.resize(pieces_.size(), glm::vec4(0));
  std::iota(pieces_.begin(), pieces_.end(), 0);
  const auto root_of = [&](std::uint32_t place) {
    while (pieces_[place] != place) place = pieces_[place] = pieces_[pieces_[place]];
    return place;
  };
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const std::uint32_t root = root_of(places_[indices[i]]);
    const glm::vec3 face = facing(&indices[i]);
    for (const std::uint32_t corner : indices.subspan(i, 3)) {
      pieces_[root_of(places_[corner])] = root;
      facings_[places_[corner]] += glm::vec4(face, glm::length(face));
    }
  }
  for (std::uint32_t place = 0; place < pieces_.size(); ++place) pieces_[place] = root_of(place);
  std::vector<Bounds> bounds(pieces_.size());
  for (const std::uint32_t index : indices) bounds[of(index)].add(positions[index]);
  for (const Bounds& each : bounds) radii_.push_back(each.sphere().w);
}

glm::vec3 Pieces::facing(const std::uint32_t* corners) const {
  const glm::vec3 first = positions_[corners[0]];
  return glm::cross(positions_[corners[1]] - first, positions_[corners[2]] - first) / 2.0F;
}

std::vector<float> Pieces::areas(std::span<const std::uint32_t> indices) const {
  std::vector<double> sums(pieces_.size());
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    sums[of(indices[i])] += glm::length(facing(&indices[i]));
  }
  return {sums.begin(), sums.end()};
}
