#include "models/levels_of_detail.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <iterator>

#include "models/pieces.hpp"

namespace {

using Indices = std::vector<std::uint32_t>;

/// As parts of the model's radius.
constexpr std::array kLevelErrors{1.0F / 800, 1.0F / 300, 1.0F / 100, 1.0F / 36,
                                  1.0F / 14,  1.0F / 6,   1.0F / 3};
constexpr std::size_t kFirstBlurredLevel = 4;

/// One part, with indices that count from its first vertex.
class Simplifier {
 public:
  /// What must agree for vertices to be joined. Without colours, normals still choose among them.
  enum class Seams { kIgnored, kOfCoordinates, kKept };

  Simplifier(const Model& model, const IndexRange& range, Seams seams)
      : indices_(model.indices.begin() + range.first,
                 model.indices.begin() + range.first + range.count),
        seams_(seams) {
    const auto [lowest, highest] = std::ranges::minmax(indices_);
    first_vertex_ = lowest;
    vertices_ = std::span(model.vertices).subspan(lowest, highest - lowest + 1);
    for (std::uint32_t& index : indices_) index -= lowest;
    weld(model.bindings.empty() ? nullptr : &model.bindings[lowest]);
    area_ = area_of(indices_);
  }

  [[nodiscard]] std::size_t index_count() const { return indices_.size(); }

  /// It stops short of losing much of the area, as a tree would with its leaves.
  void simplify(float error) {
    const Pieces pieces(welded_, indices_);
    // Collapsing edges never removes a closed piece, such as a pebble or an eye.
    Indices fewer = indices_;
    std::erase_if(fewer,
                  [&](std::uint32_t index) { return pieces.radius(pieces.of(index)) < error; });
    if (area_of(fewer) > 0.8F * area_) indices_ = fewer;
    fewer = collapsed(pieces, error);
    if (area_of(fewer) > 0.6F * area_) indices_ = std::move(fewer);
  }

  IndexRange append_to(Indices& all) const {
    Indices corners(indices_.size());
    for (std::size_t i = 0; i < indices_.size(); i += 3) {
      const glm::vec3 facing = glm::cross(welded_[indices_[i + 1]] - welded_[indices_[i]],
                                          welded_[indices_[i + 2]] - welded_[indices_[i]]);
      for (std::size_t k = i; k < i + 3; ++k) corners[k] = original_of(indices_[k], facing);
    }
    meshopt_optimizeVertexCache(corners.data(), corners.data(), corners.size(), vertices_.size());
    const IndexRange range{static_cast<std::uint32_t>(all.size()),
                           static_cast<std::uint32_t>(corners.size())};
    for (const std::uint32_t corner : corners) all.push_back(first_vertex_ + corner);
    return range;
  }

 private:
  static constexpr std::uint32_t kNoVertex = ~0U;

  // Normals never count, or nothing of a model with flat faces could be joined.
  void weld(const VertexBinding* bindings) {
    std::vector<meshopt_Stream> streams{{&vertices_[0].position, 12, sizeof(Vertex)}};
    if (seams_ == Seams::kKept) streams.push_back({&vertices_[0].coordinates, 32, sizeof(Vertex)});
    if (seams_ == Seams::kOfCoordinates)
      streams.push_back({&vertices_[0].coordinates, 16, sizeof(Vertex)});
    if (bindings != nullptr) streams.push_back({bindings, 32, sizeof(VertexBinding)});
    Indices remap(vertices_.size());
    welded_.resize(meshopt_generateVertexRemapMulti(remap.data(), indices_.data(), indices_.size(),
                                                    remap.size(), streams.data(), streams.size()));
    first_original_.assign(welded_.size(), kNoVertex);
    next_original_.resize(remap.size());
    for (std::uint32_t i = 0; i < remap.size(); ++i) {
      if (remap[i] == kNoVertex) continue;
      welded_[remap[i]] = vertices_[i].position;
      next_original_[i] = std::exchange(first_original_[remap[i]], i);
    }
    for (std::uint32_t& index : indices_) index = remap[index];
  }

  /// Of the first few vertices that were joined, the one whose normal suits the triangle best.
  [[nodiscard]] std::uint32_t original_of(std::uint32_t welded, glm::vec3 facing) const {
    std::uint32_t best = first_original_[welded];
    int budget = seams_ == Seams::kIgnored ? 0 : 16;
    for (std::uint32_t i = best; i != kNoVertex && budget-- > 0; i = next_original_[i]) {
      if (glm::dot(vertices_[i].normal - vertices_[best].normal, facing) > 0) best = i;
    }
    return best;
  }

  // meshoptimizer measures an error from the planes of faces, so it finds none when something thin
  // shrinks within its plane. So sheets stay as they are, as does a piece that would shrink much.
  [[nodiscard]] Indices collapsed(const Pieces& pieces, float error) const {
    constexpr std::size_t kFewestIndices = 12;
    Indices sheets;
    Indices fewer;
    for (auto first = indices_.begin(); first != indices_.end(); first += 3) {
      const bool stays =
          std::any_of(first, first + 3, [&](auto index) { return pieces.is_on_sheet(index); });
      std::copy_n(first, 3, std::back_inserter(stays ? sheets : fewer));
    }
    if (fewer.size() <= kFewestIndices) return indices_;
    const float* positions = &welded_[0].x;
    const float extent = meshopt_simplifyScale(positions, welded_.size(), sizeof(glm::vec3));
    fewer.resize(meshopt_simplify(fewer.data(), fewer.data(), fewer.size(), positions,
                                  welded_.size(), sizeof(glm::vec3), kFewestIndices, error / extent,
                                  0, nullptr));
    fewer.insert(fewer.end(), sheets.begin(), sheets.end());

    const std::vector<float> before = pieces.areas(indices_);
    const std::vector<float> after = pieces.areas(fewer);
    const auto has_shrunk = [&](std::uint32_t index) {
      const std::uint32_t piece = pieces.of(index);
      return after[piece] < before[piece] * (0.995F - 3 * error / pieces.radius(piece));
    };
    std::erase_if(fewer, has_shrunk);
    std::ranges::copy_if(indices_, std::back_inserter(fewer), has_shrunk);
    return fewer;
  }

  [[nodiscard]] float area_of(const Indices& indices) const {
    double area = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      area += glm::length(glm::cross(welded_[indices[i + 1]] - welded_[indices[i]],
                                     welded_[indices[i + 2]] - welded_[indices[i]]));
    }
    return static_cast<float>(area / 2);
  }

  Indices indices_;  ///< Of welded vertices.
  Seams seams_;
  float area_ = 0;
  std::uint32_t first_vertex_;
  std::span<const Vertex> vertices_;
  std::vector<glm::vec3> welded_;
  Indices first_original_;
  Indices next_original_;
};

}  // namespace

void add_levels_of_detail(Model& model) {
  if (model.sphere.w <= 0 || !std::isfinite(glm::dot(model.sphere, model.sphere))) return;
  std::array<bool, kLevelErrors.size()> differs{};
  for (Part& part : model.parts) {
    Part::Level level = part.levels[0];
    Simplifier shaded(model, level.shaded, Simplifier::Seams::kKept);
    Simplifier depth(model, level.shaded, Simplifier::Seams::kIgnored);
    level.depth = part.levels[0].depth = depth.append_to(model.indices);
    for (std::size_t i = 0; i < kLevelErrors.size(); ++i) {
      // So small a model shows no edges between colours.
      if (i == kFirstBlurredLevel)
        shaded = Simplifier(model, level.shaded, Simplifier::Seams::kOfCoordinates);
      for (auto [simplifier, range] :
           {std::tie(shaded, level.shaded), std::tie(depth, level.depth)}) {
        simplifier.simplify(kLevelErrors[i] * model.sphere.w);
        if (10 * simplifier.index_count() >= 9 * std::size_t{range.count}) continue;
        range = simplifier.append_to(model.indices);
        differs[i] = true;
      }
      part.levels.push_back(level);
    }
  }
  // A level that is like the one before would only be one more call.
  for (std::size_t i = 0; i < kLevelErrors.size(); ++i) {
    if (differs[i]) {
      model.level_errors.push_back(kLevelErrors[i] * model.sphere.w);
      continue;
    }
    for (Part& part : model.parts)
      part.levels.erase(part.levels.begin() + model.level_errors.size());
  }
}
