// Sprites, tiles, glyphs and boxes. QuadVertex in quads/quad_batches.cpp says what the inputs are.
#version 450

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 vertex_texel;
layout(location = 2) in vec4 quad_bounds;
layout(location = 3) in vec4 quad_color;
layout(location = 4) in vec4 quad_style;

layout(location = 0) out vec4 texel;
layout(location = 1) flat out vec4 bounds;
layout(location = 2) flat out vec4 color;
layout(location = 3) flat out vec4 style;

void main() {
  gl_Position = position;
  texel = vertex_texel;
  bounds = quad_bounds;
  color = quad_color;
  style = quad_style;
}
