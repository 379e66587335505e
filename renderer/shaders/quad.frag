// It never samples a texel that is not wholly within `bounds`, so no neighbour in a sheet shows.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"
#include "scene_depth.glsl"

const int kNearest = 0, kLinear = 1, kAny = 2;
layout(constant_id = 1) const int kFilter = kAny;

layout(location = 0) in vec4 texel;
layout(location = 1) flat in vec4 bounds;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in vec4 style;

layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D page;

// A pixel whose middle is on the edge of two texels must not take either by the luck of rounding.
vec2 nearest_middle() { return floor(texel.xy + 1.0 / 256) + 0.5; }

vec4 sample_level(vec2 at, float level) {
  float side = exp2(level);
  at = clamp((bounds.xy + at) / side, ceil(bounds.xy / side) + 0.5, floor(bounds.zw / side) - 0.5);
  return textureLod(page, at * side / vec2(textureSize(page, 0)), level);
}

vec4 sample_any() {
  bool is_pixelated = style.w < 0;
  float level = log2(max(length(dFdx(texel.xy)), length(dFdy(texel.xy))));
  level = level < 0.01 ? 0 : min(level, is_pixelated ? style.w + 16 : style.w);
  vec2 at = is_pixelated && level < 1 ? nearest_middle() : texel.xy;
  return mix(sample_level(at, floor(level)), sample_level(texel.xy, ceil(level)), fract(level));
}

void main() {
  if (kFilter == kAny) {
    result = color * sample_any();
    vec2 past = max(abs(texel.zw) - style.xy + style.z, 0);
    if (style.z > 0) result *= clamp(style.z + 0.5 - length(past), 0, 1);
  } else {
    vec2 at = bounds.xy + (kFilter == kNearest ? nearest_middle() : texel.xy);
    at = clamp(at, bounds.xy + 0.5, bounds.zw - 0.5);
    result = color * (kFilter == kNearest ? texelFetch(page, ivec2(at), 0)
                                          : textureLod(page, at / vec2(textureSize(page, 0)), 0));
  }
  if (is_hidden_by_scene()) result = vec4(0);
}
