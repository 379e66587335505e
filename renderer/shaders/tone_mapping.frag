// From the light of a view to its colours, with bloom and the vignette.
#version 450

layout(constant_id = 0) const uint kCurve = 0;  // As ToneMapping in types/lighting.hpp.
layout(constant_id = 1) const bool kBloom = false;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D scene;
layout(binding = 12) uniform sampler2D bloom;
layout(push_constant) uniform Settings {
  vec4 vignette;  // Its colour and its strength.
  float bloom_strength;
};

// Leaves dim colours as they are. Bright ones keep their hue as they near 1, and pale beyond it.
vec3 neutral(vec3 light) {
  const float kKnee = 0.6;
  float peak = max(light.r, max(light.g, light.b));
  float over = max(peak - kKnee, 0);
  float shown = min(peak, kKnee) + (1 - kKnee) * over / (over + 1 - kKnee);
  float desaturation = (peak - shown) / (peak - shown + 6);
  return mix(light * (shown / max(peak, 1e-6)), vec3(shown), desaturation);
}

// Krzysztof Narkowicz's fit of the ACES curve.
vec3 aces(vec3 light) {
  vec3 x = light * 0.8;
  return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's fit of its curve.
vec3 agx(vec3 light) {
  const mat3 kInset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224,
                           0.079166, 0.879143);
  vec3 x = clamp((log2(max(kInset * light, 1e-6)) + 12.47393) / 16.5, 0, 1);
  vec3 y = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  return pow(max(inverse(kInset) * y, 0), vec3(2.2));
}

vec3 tone_mapped(vec3 light) {
  if (kCurve == 1) return aces(light);
  if (kCurve == 2) return agx(light);
  if (kCurve == 3) return light / (1 + light);
  return kCurve == 4 ? light : neutral(light);
}

void main() {
  vec4 pixel = textureLod(scene, uv, 0);
  vec3 light = clamp(pixel.rgb, 0, 6e4);
  if (kBloom) light += textureLod(bloom, uv, 0).rgb * bloom_strength;
  vec3 color = mix(clamp(tone_mapped(light), 0, 1), min(light, 1), clamp(pixel.a, 0, 1));
  vec2 outward = uv * 2 - 1;
  color = mix(color, vignette.rgb, vignette.a * smoothstep(0.3, 2, dot(outward, outward)));
  result = vec4(color, 1);
}
