#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "part.glsl"

layout(location = 0) in vec4 position_u;
layout(location = 1) in vec4 normal_v;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec4 origin_tiling;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec4 scale;
layout(location = 6) in vec4 instance_color;
layout(location = 7) in vec4 instance_surface;

layout(location = 0) out vec4 world_position_u;
layout(location = 1) out vec4 world_normal_v;
layout(location = 2) out vec4 color;
layout(location = 3) flat out vec4 surface;  // Metallic, roughness, emission, the instance's alpha.

void main() {
  vec3 position = origin_tiling.xyz + rotate(rotation, scale.xyz * position_u.xyz);
  // This is the normal over the scale, but holds also where that is 0.
  vec3 stretch = scale.yzx * scale.zxy * (scale.x * scale.y * scale.z < 0 ? -1 : 1);
  vec2 uv = vec2(position_u.w, normal_v.w) * origin_tiling.w;
  world_position_u = vec4(position, uv.x);
  world_normal_v = vec4(normalize(rotate(rotation, normal_v.xyz * stretch)), uv.y);
  color = vertex_color * part.color * vec4(instance_color.rgb, 1);
  surface = vec4(part.metallic < 0 ? instance_surface.xy : vec2(part.metallic, part.roughness),
                 instance_surface.z, instance_color.a);
  gl_Position =
      (kShadow ? frame.shadow_view_projection : frame.view_projection) * vec4(position, 1);
}
