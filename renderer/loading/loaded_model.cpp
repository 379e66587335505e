#include "loading/loaded_model.hpp"

#include <algorithm>

#include "loading/texture.hpp"

namespace {

bool holds_color(int role) { return role == Part::kColor || role == Part::kEmissive; }

glm::vec4 bounding_sphere(const std::vector<Vertex>& vertices) {
  glm::vec3 low = vertices[0].position;
  glm::vec3 high = low;
  for (const Vertex& vertex : vertices) {
    low = glm::min(low, vertex.position);
    high = glm::max(high, vertex.position);
  }
  glm::vec4 sphere((low + high) / 2.0F, 0);
  for (const Vertex& vertex : vertices) {
    sphere.w = std::max(sphere.w, glm::distance(glm::vec3(sphere), vertex.position));
  }
  return sphere;
}

}  // namespace

LoadedModel::LoadedModel(gpu::CommandContext& context, const Model& model)
    : vertices(context.device, std::span(model.vertices).size_bytes(),
               gpu::Buffer::Location::kDevice),
      indices(context.device, std::span(model.indices).size_bytes(),
              gpu::Buffer::Location::kDevice),
      sphere(bounding_sphere(model.vertices)),
      parts(model.parts) {
  context.upload(std::as_bytes(std::span(model.vertices)), vertices);
  context.upload(std::as_bytes(std::span(model.indices)), indices);
  for (const Part& part : parts) {
    for (int role = 0; role < Part::kRoles; ++role) {
      const int picture = part.maps[role].picture;
      if (picture < 0 || image(part, role) != nullptr) continue;
      images[{picture, holds_color(role)}] =
          make_texture(context, model.pictures[picture], holds_color(role));
    }
  }
}

const gpu::Image* LoadedModel::image(const Part& part, int role) const {
  const auto found = images.find({part.maps[role].picture, holds_color(role)});
  return found == images.end() ? nullptr : found->second.get();
}
