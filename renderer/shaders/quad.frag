#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"
#include "scene_depth.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 texels;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in vec4 style;

layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D atlas;

const float kAtlasSide = 4096;

void main() {
  vec2 exact = mix(texels.xy, texels.zw, uv);
  // Staying half a texel inside keeps a sheet's other cells out.
  vec2 middle = (texels.xy + texels.zw) / 2;
  vec2 reach = max(abs(texels.zw - texels.xy) / 2 - 0.5, 0);
  vec2 at = clamp(style.w == 1 ? floor(exact) + 0.5 : exact, middle - reach, middle + reach);
  float level = log2(max(max(length(dFdx(exact)), length(dFdy(exact))), 1));
  result = color * textureLod(atlas, at / kAtlasSide, level);

  vec2 past = max(abs(uv - 0.5) * style.xy - style.xy / 2 + style.z, 0);
  if (style.z > 0) result *= clamp(style.z + 0.5 - length(past), 0, 1);
  if (is_hidden_by_scene()) result = vec4(0);
}
