// It never samples a texel that is not wholly within `bounds`, so no neighbour in a sheet shows.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"
#include "scene_depth.glsl"

// For quads that are neither shrunk nor rounded. `texel` and `bounds` are then fractions of the page.
layout(constant_id = 1) const bool kIsPlain = false;

layout(location = 0) in vec4 texel;
layout(location = 1) flat in vec4 bounds;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in vec4 style;

layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D page;

vec4 sample_level(vec2 at, float level) {
  float side = exp2(level);
  at = clamp((bounds.xy + at) / side, ceil(bounds.xy / side) + 0.5, floor(bounds.zw / side) - 0.5);
  return textureLod(page, at * side / vec2(textureSize(page, 0)), level);
}

vec4 sample_any() {
  bool is_pixelated = style.w < 0;
  float level = log2(max(length(dFdx(texel.xy)), length(dFdy(texel.xy))));
  level = level < 0.01 ? 0 : min(level, is_pixelated ? style.w + 16 : style.w);
  vec2 at = is_pixelated && level < 1 ? floor(texel.xy) + 0.5 : texel.xy;
  return mix(sample_level(at, floor(level)), sample_level(texel.xy, ceil(level)), fract(level));
}

void main() {
  if (kIsPlain) {
    result = color * texture(page, clamp(texel.xy, bounds.xy, bounds.zw));
  } else {
    result = color * sample_any();
    vec2 past = max(abs(texel.zw) - style.xy + style.z, 0);
    if (style.z > 0) result *= clamp(style.z + 0.5 - length(past), 0, 1);
  }
  if (is_hidden_by_scene()) result = vec4(0);
}
