#pragma once

#include <memory>
#include <vector>

#include "libs/gltf/accessor.hpp"

namespace draco {
class Mesh;
}

namespace holm::gltf {

/// A primitive's KHR_draco_mesh_compression, decoded.
class DracoMesh {
 public:
  /// Refuses data that claims more than these, before it is decoded.
  DracoMesh(Document& document, const Property& extension, std::size_t most_vertices,
            std::size_t most_triangles);
  DracoMesh(const DracoMesh&) = delete;
  DracoMesh& operator=(const DracoMesh&) = delete;
  ~DracoMesh();

  [[nodiscard]] std::size_t vertex_count() const;
  [[nodiscard]] bool has(const char* attribute) const;
  /// As Accessor::floats().
  [[nodiscard]] std::vector<float> floats(const char* attribute, const Accessor& accessor) const;
  [[nodiscard]] std::vector<std::uint32_t> indices() const;

 private:
  Property extension_;
  std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace holm::gltf
