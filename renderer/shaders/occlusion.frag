// How much of the sky a point sees, from the depths around it; and then the blur of that.
#version 450

layout(constant_id = 0) const bool kBlurs = false;

layout(location = 0) in vec2 uv;
layout(location = 0) out float result;

layout(binding = 10) uniform sampler2D depths;
layout(binding = 11) uniform sampler2D noisy;
layout(push_constant) uniform Settings {
  mat4 inverse_projection;
  float radius;
  float strength;
};

ivec2 inside(ivec2 texel) { return clamp(texel, ivec2(0), textureSize(depths, 0) - 1); }

vec3 position_at(ivec2 texel) {
  vec2 place = (texel + 0.5) / textureSize(depths, 0) * 2 - 1;
  vec4 position = inverse_projection * vec4(place, texelFetch(depths, inside(texel), 0).r, 1);
  return position.xyz / position.w;
}

// Towards the neighbour that is more likely on the same surface.
vec3 tangent_at(ivec2 texel, vec3 position, ivec2 side) {
  vec3 ahead = position_at(texel + side) - position;
  vec3 behind = position - position_at(texel - side);
  bool takes_ahead = abs(ahead.z) < abs(behind.z) ? inside(texel + side) != texel
                                                  : inside(texel - side) == texel;
  return takes_ahead ? ahead : behind;
}

float visibility(ivec2 texel, vec3 position) {
  const int kSamples = 12;
  vec3 across = tangent_at(texel, position, ivec2(1, 0));
  vec3 normal = normalize(cross(tangent_at(texel, position, ivec2(0, 1)), across));
  vec4 origin = inverse_projection * vec4(0, 0, texelFetch(depths, texel, 0).r, 1);
  float texel_width = inverse_projection[0][0] / origin.w * 2 / textureSize(depths, 0).x;
  float reach = min(radius / texel_width, textureSize(depths, 0).y / 4.0);
  // Each texel of a block of 4 by 4 has another turn of the spiral, and the blur sums them.
  float turn = (((texel.x & 3) * 4 + (texel.y & 3)) * 7 % 16) / 16.0;
  float hidden = 0;
  for (int i = 0; i < kSamples; ++i) {
    float angle = i * 2.399963 + turn * 6.283185;
    vec2 offset = vec2(cos(angle), sin(angle)) * (1 + reach * (i + turn) / kSamples);
    ivec2 other = texel + ivec2(round(offset));
    vec3 ray = position_at(other) - position;
    float squared = max(dot(ray, ray), 1e-8);
    float weight = inside(other) == other ? max(1 - squared / (2 * radius * radius), 0) : 0;
    hidden += max(dot(ray, normal) * inversesqrt(squared) - 0.1, 0) * weight;
  }
  return clamp(1 - strength * hidden * 3 / kSamples, 0, 1);
}

float blurred(ivec2 texel, vec3 position) {
  vec2 sum = vec2(0);
  for (int i = 0; i < 16; ++i) {
    ivec2 other = inside(texel + ivec2(i & 3, i >> 2) - 2);
    float weight = max(1 - abs(position_at(other).z - position.z) / radius, 0);
    sum += vec2(texelFetch(noisy, other, 0).r, 1) * weight;
  }
  return sum.x / max(sum.y, 1e-3);
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  vec3 position = position_at(texel);
  result = kBlurs ? blurred(texel, position) : visibility(texel, position);
  if (texelFetch(depths, texel, 0).r == 0) result = 1;
}
