#version 450
#extension GL_GOOGLE_include_directive : require
#include "srgb.glsl"

layout(constant_id = 0) const bool kHasImage = false;
layout(constant_id = 1) const bool kIsEncoded = false;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 color;
layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D image;

void main() {
  vec2 outward = uv * 2 - 1;
  float inside = max(1 - dot(outward, outward), 0);
  vec4 pattern = kHasImage ? texture(image, uv) : vec4(inside * inside);
  result = color * pattern;
  if (kIsEncoded) {
    // An additive one has no alpha of its own.
    float alpha = color.a > 0 ? result.a : pattern.a;
    result.rgb = to_srgb(result.rgb / max(alpha, 1e-5)) * alpha;
  }
}
