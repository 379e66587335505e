#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include <algorithm>

#include "mesh.hpp"

namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

constexpr int kCornersOfPolygon = 6;

/// The settings, counted in cells.
struct Voxels {
  float across;
  float up;
  int height;
  int climb;
  int radius;

  explicit Voxels(const NavMesh& settings)
      : across(settings.cell_size),
        up(across / 4),
        height(static_cast<int>(std::clamp(std::ceil(settings.height / up - 1e-3F), 3.0F, 255.0F))),
        // Neighbouring cells of the steepest slope must be joined too.
        climb(static_cast<int>(std::min(
            std::max(settings.step_height / up + 1e-3F,
                     std::ceil(4 * std::tan(glm::radians(std::min(settings.steepest, 80.0F))))),
            255.0F))),
        radius(static_cast<int>(std::min(std::ceil(settings.radius / across - 1e-3F), 127.0F))) {}
};

void require(bool has_succeeded) {
  if (!has_succeeded) throw std::runtime_error("it is too intricate; raise cell_size");
}

Owned<rcHeightfield> rasterise(rcContext& context, const Voxels& voxels, float steepest,
                               std::span<const Triangle> triangles) {
  constexpr double kMaxCells = 1'500'000;
  glm::vec3 least = triangles[0][0];
  glm::vec3 most = least;
  for (const Triangle& triangle : triangles) {
    for (const glm::vec3& corner : triangle) {
      least = glm::min(least, corner);
      most = glm::max(most, corner);
    }
  }
  // Recast rounds heights up, which so leaves a floor at a round height where it is.
  least.y = (std::floor(least.y / voxels.up) - 1 + 1e-2F) * voxels.up;
  most.y += voxels.up;
  const glm::dvec3 cells =
      glm::ceil((most - least) / glm::vec3(voxels.across, voxels.up, voxels.across));
  if (cells.x * cells.z > kMaxCells || std::max(cells.x, cells.z) > 60'000 ||
      cells.y > RC_SPAN_MAX_HEIGHT) {
    const glm::ivec3 size = glm::round(most - least);
    throw std::runtime_error("its " + std::to_string(size.x) + " by " + std::to_string(size.y) +
                             " by " + std::to_string(size.z) +
                             " m take too many cells; raise cell_size, or set mask");
  }

  Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
  require(rcCreateHeightfield(&context, *field, std::max(static_cast<int>(cells.x), 1),
                              std::max(static_cast<int>(cells.z), 1), &least.x, &most.x,
                              voxels.across, voxels.up));
  const float least_upness = std::cos(glm::radians(steepest));
  for (const auto& [a, b, c] : triangles) {
    const glm::vec3 normal = glm::cross(b - a, c - a);
    const bool is_walkable = std::abs(normal.y) > least_upness * glm::length(normal);
    require(rcRasterizeTriangle(&context, &a.x, &b.x, &c.x,
                                is_walkable ? RC_WALKABLE_AREA : RC_NULL_AREA, *field, 1));
  }
  rcFilterLowHangingWalkableObstacles(&context, voxels.climb, *field);
  rcFilterWalkableLowHeightSpans(&context, voxels.height, *field);
  return field;
}

std::vector<std::uint8_t> tile_of(const rcPolyMesh& mesh, const rcPolyMeshDetail& detail,
                                  const NavMesh& settings) {
  const std::vector<std::uint16_t> flags(mesh.npolys, 1);
  dtNavMeshCreateParams tile{};
  tile.verts = mesh.verts;
  tile.vertCount = mesh.nverts;
  tile.polys = mesh.polys;
  tile.polyFlags = flags.data();
  tile.polyAreas = mesh.areas;
  tile.polyCount = mesh.npolys;
  tile.nvp = mesh.nvp;
  tile.detailMeshes = detail.meshes;
  tile.detailVerts = detail.verts;
  tile.detailVertsCount = detail.nverts;
  tile.detailTris = detail.tris;
  tile.detailTriCount = detail.ntris;
  rcVcopy(tile.bmin, mesh.bmin);
  rcVcopy(tile.bmax, mesh.bmax);
  tile.walkableHeight = settings.height;
  // Only the test of whether a path is complete reads it.
  tile.walkableRadius = settings.radius + 3 * mesh.cs;
  tile.walkableClimb = settings.step_height;
  tile.cs = mesh.cs;
  tile.ch = mesh.ch;
  tile.buildBvTree = true;
  std::uint8_t* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&tile, &data, &size));
  const Owned<void> owner(data, dtFree);
  return {data, data + size};
}

}  // namespace

std::vector<std::uint8_t> bake_mesh(const NavMesh& settings, std::span<const Solid> solids) {
  const glm::vec3 sizes(settings.radius, settings.height, settings.step_height);
  if (!is_usable(sizes) || glm::any(glm::lessThan(sizes, glm::vec3(0))) ||
      !(settings.cell_size >= 0.01F && settings.cell_size <= 1000) ||
      !(settings.steepest >= 0 && settings.steepest <= 90)) {
    throw std::runtime_error(
        "its sizes must not be negative, cell_size goes from 0.01 to 1000, and steepest from 0 to "
        "90");
  }
  std::vector<Triangle> triangles;
  for (const Solid& solid : solids)
    std::ranges::copy(solid.triangles(), std::back_inserter(triangles));
  if (triangles.empty()) return {};

  rcContext context(false);
  const Voxels voxels(settings);
  const Owned<rcCompactHeightfield> floors(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  require(rcBuildCompactHeightfield(&context, voxels.height, voxels.climb,
                                    *rasterise(context, voxels, settings.steepest, triangles),
                                    *floors));
  require(rcErodeWalkableArea(&context, voxels.radius, *floors));
  require(rcBuildDistanceField(&context, *floors));
  require(rcBuildRegions(&context, *floors, 0, 4, 400));

  const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
  const Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
  const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  require(rcBuildContours(&context, *floors, 1, 60, *contours));
  if (contours->nconts == 0) return {};
  require(rcBuildPolyMesh(&context, *contours, kCornersOfPolygon, *mesh));
  if (mesh->npolys == 0) return {};
  require(
      rcBuildPolyMeshDetail(&context, *mesh, *floors, 6 * voxels.across, 2 * voxels.up, *detail));
  return tile_of(*mesh, *detail, settings);
}
