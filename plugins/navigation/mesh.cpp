#include "mesh.hpp"

#include <recastnavigation/DetourNavMeshQuery.h>

namespace {

class MeshArea : public Area {
 public:
  explicit MeshArea(std::span<const std::uint8_t> data) : data_(data.begin(), data.end()) {}

  bool open() {
    return dtStatusSucceed(mesh_.init(data_.data(), static_cast<int>(data_.size()), 0)) &&
           dtStatusSucceed(query_.init(&mesh_, kMaxPolygons));
  }

  [[nodiscard]] bool is_grid() const override { return false; }

  [[nodiscard]] Corners path(glm::vec3 from, glm::vec3 to) const override {
    const Spot start = nearest(from);
    Spot end = nearest(to);
    std::vector<dtPolyRef> polygons(header().polyCount);
    int count = 0;
    query_.findPath(start.polygon, end.polygon, &start.at.x, &end.at.x, &filter_, polygons.data(),
                    &count, header().polyCount);
    if (count == 0) return {};
    if (polygons[count - 1] != end.polygon) end = on_polygon(polygons[count - 1], to);

    std::vector<glm::vec3> points(count + 2);
    query_.findStraightPath(&start.at.x, &end.at.x, polygons.data(), count, &points[0].x, nullptr,
                            nullptr, &count, static_cast<int>(points.size()));
    points.resize(count);
    // The mesh keeps away from walls, but one who stands at a wall can still be reached.
    return {points, glm::length(flat(end.at - to)) <= header().walkableRadius &&
                        std::abs(end.at.y - to.y) <= header().walkableHeight};
  }

  [[nodiscard]] bool is_clear(glm::vec3 from, glm::vec3 to) const override {
    const Spot start = nearest(from);
    std::array<dtPolyRef, 256> polygons{};
    int count = 0;
    float share = 0;
    glm::vec3 normal;
    query_.raycast(start.polygon, &start.at.x, &to.x, &filter_, &share, &normal.x, polygons.data(),
                   &count, polygons.size());
    // A corner is on the very edge, and a ray knows nothing of floors above and below.
    return count > 0 && (1 - std::min(share, 1.0F)) * glm::distance(start.at, to) < 0.01F &&
           std::abs(on_polygon(polygons[count - 1], to).at.y - to.y) < header().walkableHeight / 2;
  }

  [[nodiscard]] glm::vec3 slide(glm::vec3 from, glm::vec3 to) const override {
    const Spot start = nearest(from);
    std::array<dtPolyRef, 16> polygons{};
    int count = 0;
    glm::vec3 end;
    query_.moveAlongSurface(start.polygon, &start.at.x, &to.x, &filter_, &end.x, polygons.data(),
                            &count, polygons.size());
    return count > 0 ? on_polygon(polygons[count - 1], end).at : from;
  }

 private:
  static constexpr int kMaxPolygons = 65'535;

  struct Spot {
    dtPolyRef polygon = 0;
    glm::vec3 at{0};
  };

  [[nodiscard]] const dtMeshHeader& header() const { return *mesh_.getTile(0)->header; }

  [[nodiscard]] Spot nearest(glm::vec3 point) const {
    const glm::vec3 least(header().bmin[0], header().bmin[1], header().bmin[2]);
    const glm::vec3 most(header().bmax[0], header().bmax[1], header().bmax[2]);
    point = glm::clamp(point, least, most);
    Spot spot;
    // A small box is quick, but what it finds is the nearest only if that is within its reach.
    for (float reach = 0.5F;; reach *= 4) {
      const glm::vec3 box = glm::min(glm::vec3(reach), most - least);
      query_.findNearestPoly(&point.x, &box.x, &filter_, &spot.polygon, &spot.at.x);
      if (box == most - least) return spot;
      if (spot.polygon != 0 && glm::distance(spot.at, point) <= reach) return spot;
    }
  }

  [[nodiscard]] Spot on_polygon(dtPolyRef polygon, glm::vec3 point) const {
    Spot spot{polygon, point};
    query_.closestPointOnPoly(polygon, &point.x, &spot.at.x, nullptr);
    return spot;
  }

  std::vector<std::uint8_t> data_;  ///< Detour writes its links here.
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
};

}  // namespace

std::shared_ptr<const Area> open_mesh(std::span<const std::uint8_t> data) {
  auto area = std::make_shared<MeshArea>(data);
  return area->open() ? area : nullptr;
}
