// Where agents can walk: a mesh or a grid.
//
// All but from_world() and to_world() is in ground space, in which one walks along X and Z.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "types.hpp"

struct Corners {
  std::vector<glm::vec3> points;  ///< From the start. Empty if there is nowhere to stand.
  bool is_complete = false;
};

class Area {
 public:
  Area() = default;
  Area(const Area&) = delete;
  Area& operator=(const Area&) = delete;
  virtual ~Area() = default;

  [[nodiscard]] virtual bool is_grid() const = 0;
  /// If there is no way, it leads as near as it can.
  [[nodiscard]] virtual Corners path(glm::vec3 from, glm::vec3 to) const = 0;
  /// Whether one can walk there in a straight line.
  [[nodiscard]] virtual bool is_clear(glm::vec3 from, glm::vec3 to) const = 0;
  /// Where a short step ends, sliding along what is in its way.
  [[nodiscard]] virtual glm::vec3 slide(glm::vec3 from, glm::vec3 to) const = 0;

  [[nodiscard]] glm::vec3 from_world(glm::vec3 p) const {
    return is_grid() ? glm::vec3(p.x, p.z, p.y) : p;
  }
  [[nodiscard]] glm::vec3 to_world(glm::vec3 p) const { return from_world(p); }
};

inline glm::vec3 flat(glm::vec3 vector) { return {vector.x, 0, vector.z}; }

struct FoundArea {
  std::shared_ptr<const Area> area;  ///< Null if there is nowhere to walk.
  std::uint64_t checksum = 0;
};

/// A null entity stands for the first that is baked.
FoundArea find_area(holm::Entity entity, const holm::Query<const Baked>& areas);
