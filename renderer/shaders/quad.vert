// Sprites, glyphs and boxes. Quad in quads/quads.hpp says what the inputs are.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 across;
layout(location = 2) in vec4 down;
layout(location = 3) in vec4 quad_texels;
layout(location = 4) in vec4 quad_color;
layout(location = 5) in vec4 quad_style;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 texels;
layout(location = 2) flat out vec4 color;
layout(location = 3) flat out vec4 style;

void main() {
  uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  texels = quad_texels;
  color = quad_color;
  style = quad_style;
  vec3 position = corner.xyz + uv.x * across.xyz + uv.y * down.xyz;
  gl_Position = corner.w == 1 ? view.view_projection * vec4(position, 1)
                              : vec4(position.xy / view.pixels * 2 - 1, 1, 1);
}
