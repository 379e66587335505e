// For parts with holes. The others cast their shadows with no fragment shader.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "part.glsl"

layout(location = 0) in vec4 place_u;
layout(location = 1) in vec4 facing_v;
layout(location = 2) in vec4 color;

layout(binding = 8) uniform sampler2D color_map;

void main() {
  if (color.a * texture(color_map, vec2(place_u.w, facing_v.w)).a < part.cutoff) discard;
}
