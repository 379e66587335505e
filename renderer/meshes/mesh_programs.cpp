#include "meshes/mesh_programs.hpp"

#include "meshes/mesh_set.hpp"

namespace {

#include "shaders/depth.vert.h"
#include "shaders/masked_depth.frag.h"
#include "shaders/mesh.frag.h"
#include "shaders/mesh.vert.h"
#include "shaders/posed_mesh.vert.h"

constexpr VkFormat kVec3 = VK_FORMAT_R32G32B32_SFLOAT;
constexpr VkFormat kVec4 = VK_FORMAT_R32G32B32A32_SFLOAT;

}  // namespace

gpu::Program mesh_program(gpu::Code vertex, gpu::Code fragment, bool is_posed) {
  gpu::Program program{vertex, fragment};
  program.streams = {{sizeof(DrawInstance),
                      VK_VERTEX_INPUT_RATE_INSTANCE,
                      {{kVec4, offsetof(DrawInstance, origin_tiling)},
                       {kVec4, offsetof(DrawInstance, rotation)},
                       {kVec4, offsetof(DrawInstance, scale_emission)},
                       {kVec4, offsetof(DrawInstance, color)},
                       {VK_FORMAT_R32G32_SFLOAT, offsetof(DrawInstance, metallic_roughness)},
                       {VK_FORMAT_R32G32_UINT, offsetof(DrawInstance, pose)}}},
                     {sizeof(Vertex),
                      VK_VERTEX_INPUT_RATE_VERTEX,
                      {{kVec3, offsetof(Vertex, position)},
                       {kVec3, offsetof(Vertex, normal)},
                       {kVec4, offsetof(Vertex, coordinates)},
                       {kVec4, offsetof(Vertex, color)}}}};
  if (is_posed) {
    program.streams.push_back(
        {sizeof(VertexBinding),
         VK_VERTEX_INPUT_RATE_VERTEX,
         {{VK_FORMAT_R32G32B32A32_UINT, offsetof(VertexBinding, joints)},
          {kVec4, offsetof(VertexBinding, weights)},
          {VK_FORMAT_R32G32B32_UINT, offsetof(VertexBinding, first_offset)}}});
  }
  return program;
}

const gpu::Program& shaded_program(bool is_posed) {
  static const gpu::Program at_rest = mesh_program(mesh_vert, mesh_frag, false);
  static const gpu::Program posed = mesh_program(posed_mesh_vert, mesh_frag, true);
  return is_posed ? posed : at_rest;
}

const gpu::Program& depth_program(bool is_posed, bool is_masked) {
  static const gpu::Program plain{
      depth_vert,
      {},
      {gpu::VertexStream{sizeof(DrawInstance),
                         VK_VERTEX_INPUT_RATE_INSTANCE,
                         {{kVec3, offsetof(DrawInstance, origin_tiling)},
                          {kVec4, offsetof(DrawInstance, rotation)},
                          {kVec3, offsetof(DrawInstance, scale_emission)}}},
       gpu::VertexStream{sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX, {{kVec3, 0}}}}};
  static const gpu::Program masked = mesh_program(mesh_vert, masked_depth_frag, false);
  static const gpu::Program posed = mesh_program(posed_mesh_vert, {}, true);
  static const gpu::Program posed_masked = mesh_program(posed_mesh_vert, masked_depth_frag, true);
  if (is_masked) return is_posed ? posed_masked : masked;
  return is_posed ? posed : plain;
}
