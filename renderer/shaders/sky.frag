#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"
#include "srgb.glsl"

layout(constant_id = 0) const bool kPanorama = false;
layout(constant_id = 1) const bool kEncodes = false;

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D panorama;

vec4 panorama_toward(vec3 toward) {
  const float kPi = 3.14159265;
  vec2 uv = vec2(atan(toward.x, -toward.z) / 2 + kPi / 2, atan(length(toward.xz), toward.y)) / kPi;
  float exact = lighting.panorama.w;
  return vec4(textureLod(panorama, uv, 0).rgb * mix(lighting.ambient.w, 1, exact), exact);
}

void main() {
  result = kPanorama ? panorama_toward(in_panorama(ray)) : vec4(gradient_toward(normalize(ray)), 1);
  if (kEncodes) result.rgb = to_srgb(result.rgb);
}
