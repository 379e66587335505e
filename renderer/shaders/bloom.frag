// Four bilinear samples around a point, which halve an image or double it.
#version 450

layout(constant_id = 0) const bool kIsFirst = false;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D source;
layout(push_constant) uniform Step {
  vec2 reach;
  float threshold;
  float share;
};

vec3 sample_at(vec2 offset) {
  vec3 light = textureLod(source, uv + offset, 0).rgb;
  if (!kIsFirst) return light;
  // Only what passes the threshold, and less than all of a glint, which would flicker.
  float peak = max(light.r, max(light.g, light.b));
  float over = max(peak - threshold, 0);
  return light * (over / (max(peak, 1e-4) * (1 + over / 16)));
}

void main() {
  vec2 other = reach * vec2(-1, 1);
  vec3 sum = sample_at(reach) + sample_at(-reach) + sample_at(other) + sample_at(-other);
  result = vec4(sum / 4, 1) * share;
}
