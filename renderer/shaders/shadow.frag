// For alpha-masked parts. The others cast their shadows with no fragment shader.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "part.glsl"

layout(location = 0) in vec4 world_position_u;
layout(location = 1) in vec4 world_normal_v;
layout(location = 2) in vec4 color;

layout(binding = 8) uniform sampler2D color_map;

void main() {
  vec2 uv = vec2(world_position_u.w, world_normal_v.w);
  if (color.a * texture(color_map, uv).a < part.cutoff) discard;
}
