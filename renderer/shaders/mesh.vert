#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"
#include "part.glsl"
#include "material.glsl"

// As DrawInstance in meshes/mesh_set.hpp.
layout(location = 0) in vec4 a_origin_tiling;
layout(location = 1) in vec4 a_rotation;
layout(location = 2) in vec4 a_scale_emission;
layout(location = 3) in vec4 a_instance_color;
layout(location = 4) in vec2 a_metallic_roughness;
layout(location = 5) in uvec2 a_pose_parameters;
// As Vertex in models/model.hpp.
layout(location = 6) in vec3 a_position;
layout(location = 7) in vec3 a_normal;
layout(location = 8) in vec4 a_coordinates;
layout(location = 9) in vec4 a_color;

layout(location = 0) out vec4 v_position_u;
layout(location = 1) out vec4 v_normal_v;
layout(location = 2) out vec4 v_color;
layout(location = 3) flat out vec4 v_surface;  // Metallic, roughness, emission, the instance's alpha.
layout(location = 4) out vec4 v_coordinates;
#ifdef GAME_SHADER
layout(location = 5) flat out uint v_parameters;
#endif

#ifdef POSED
#include "skinning.glsl"
#endif

vec3 to_world(vec3 position) {
  return a_origin_tiling.xyz + rotate_by(a_rotation, a_scale_emission.xyz * position);
}

void main() {
  vec4 coordinates = a_coordinates * a_origin_tiling.w;
  Vertex v = Vertex(a_position, a_normal, coordinates.xy, a_color, vec3(0));
#ifdef POSED
  apply_pose(a_pose_parameters.x, v.position, v.normal);
#endif
#ifdef GAME_SHADER
  v_parameters = a_pose_parameters.y;
  read_parameters(a_pose_parameters.y);
  v.world_position = to_world(v.position);
  vertex(v);
  coordinates.xy = v.uv;
#endif
  vec3 position = to_world(v.position);
  gl_Position = view.view_projection * vec4(position, 1);

  // This is the normal over the scale, but holds also where that is 0.
  vec3 scale = a_scale_emission.xyz;
  vec3 stretch = scale.yzx * scale.zxy * (scale.x * scale.y * scale.z < 0 ? -1 : 1);
  vec2 uv = kMaps == 0 ? coordinates.xy : map_coordinates(0, coordinates);
  v_position_u = vec4(position, uv.x);
  v_normal_v = vec4(normalize(rotate_by(a_rotation, v.normal * stretch)), uv.y);
  v_color = v.color * part.color * vec4(a_instance_color.rgb, 1);
  v_surface = vec4(mix(vec2(part.metallic, part.roughness), a_metallic_roughness, bvec2(part.metallic < 0)),
                   a_scale_emission.w, a_instance_color.a);
  v_coordinates = coordinates;
}

#ifdef GAME_SHADER
// One file has the functions of both stages, and this one never calls those that use these.
#define VARYING_ZERO float(gl_VertexIndex >> 31)
#define discard return
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#define gl_FragCoord vec4(0)
#define gl_FrontFacing true
#include "game.glsl"
#endif
