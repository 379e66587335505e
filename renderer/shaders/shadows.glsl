// How much of a light reaches a point. Offsets along the normal prevent shadow acne.

layout(binding = 6) uniform sampler2DShadow sun_shadow_map;
layout(binding = 7) uniform sampler2DShadow light_shadow_map;

float filtered_shadow(sampler2DShadow map, vec3 at, vec2 texel) {
  if (!kFine) return textureLod(map, at, 0);
  vec3 first = vec3(texel / 2, 0);
  vec3 second = first * vec3(-1, 1, 0);
  return (textureLod(map, at + first, 0) + textureLod(map, at - first, 0) +
          textureLod(map, at + second, 0) + textureLod(map, at - second, 0)) / 4;
}

float distance_from_middle(vec2 at) { return max(abs(at.x), abs(at.y)); }

// The cascades lie two in a row, from the widest to the narrowest.
float sun_visibility(vec3 position, vec3 normal) {
  if (kCascades == 0) return 1;
  vec2 across = (lighting.to_sun_space * vec4(position, 1)).xy;
  vec4 cascade = lighting.cascades[0];
  float fade = clamp(distance_from_middle(across * cascade.z + cascade.xy) * 10 - 9, 0, 1);
  vec2 tile = vec2(0);
  for (uint i = 1; i < kCascades; ++i) {
    vec4 next = lighting.cascades[i];
    bool is_inside = distance_from_middle(across * next.z + next.xy) < 0.97;
    cascade = is_inside ? next : cascade;
    tile = is_inside ? vec2(i & 1, i >> 1) : tile;
  }
  vec3 at = (lighting.to_sun_space * vec4(position + normal * cascade.w * 1.8, 1)).xyz;
  vec2 uv = ((at.xy * cascade.z + cascade.xy) / 2 + 0.5 + tile) /
            vec2(kCascades > 1 ? 2 : 1, kCascades > 2 ? 2 : 1);
  float lit = filtered_shadow(sun_shadow_map, vec3(uv, at.z + cascade.w * lighting.to_sun.w),
                              lighting.shadow_texels.xy);
  return at.z < 0 ? 1 : mix(lit, 1, fade);
}

// A row has the six faces of a cube, as passes/light_shadows.cpp draws them.
float light_visibility(float row, vec3 ray, vec3 normal) {
  const float kNear = 0.05;
  const float kZoom = 0.98;
  float texel = 12 * lighting.shadow_texels.z * length(ray);
  ray += normal * texel * 1.8;
  vec3 size = abs(ray);
  float axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  vec3 at = axis == 0 ? ray.yzx : axis == 1 ? ray.zxy : ray;
  vec2 tile = vec2(2 * axis + (at.z < 0 ? 1 : 0), row);
  vec2 uv = vec2(at.x / at.z, at.y / abs(at.z)) * (kZoom / 2) + 0.5 + tile;
  return filtered_shadow(
      light_shadow_map,
      vec3(uv / vec2(6, lighting.light_shadow_rows), kNear / max(abs(at.z) - texel, kNear)),
      lighting.shadow_texels.zw);
}
