// The target's alpha is the share of a pixel that is exact, and so is not tone mapped.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"
#include "lighting.glsl"
#include "part.glsl"
#include "material.glsl"
#include "shadows.glsl"
#include "shading.glsl"

layout(location = 0) in vec4 v_position_u;
layout(location = 1) in vec4 v_normal_v;
layout(location = 2) in vec4 v_color;
layout(location = 3) flat in vec4 v_surface;
layout(location = 4) in vec4 v_coordinates;
#ifdef GAME_SHADER
layout(location = 5) flat in uint v_parameters;
#endif

#ifdef NO_TARGET
vec4 f_color;
#else
layout(location = 0) out vec4 f_color;
#endif

layout(binding = 9) uniform sampler2D screen_occlusion_map;
layout(binding = 11) uniform sampler2D color_map;
layout(binding = 12) uniform sampler2D surface_map;
layout(binding = 13) uniform sampler2D normal_map;
layout(binding = 14) uniform sampler2D emissive_map;
layout(binding = 15) uniform sampler2D occlusion_map;

// The map's axes come from how its coordinates change over the screen, so no tangents are needed.
vec3 apply_normal_map(vec3 normal, vec3 position, vec2 uv) {
  vec3 tangent_normal = texture(normal_map, uv).xyz * 2 - 1;
  vec2 duv_dx = dFdx(uv);
  vec2 duv_dy = dFdy(uv);
  float side = sign(duv_dx.x * duv_dy.y - duv_dx.y * duv_dy.x);
  vec3 u = (duv_dy.y * dFdx(position) - duv_dx.y * dFdy(position)) * side;
  vec3 v = (duv_dx.x * dFdy(position) - duv_dy.x * dFdx(position)) * side;
  if (side * part.normal_scale == 0) return normal;
  vec3 sideways = normalize(u) * tangent_normal.x - normalize(v) * tangent_normal.y;
  return normalize(sideways * part.normal_scale + normal * tangent_normal.z);
}

vec4 base_color(vec2 uv) {
  if (kMaps == 0) return v_color;
  vec4 texel = texture(color_map, uv);
  if (kMasked || kBlended) texel.rgb /= mix(1, max(texel.a, 1e-3), part.premultiplied);
  return v_color * texel;
}

void main() {
  vec2 uv = vec2(v_position_u.w, v_normal_v.w);
  vec4 base = base_color(uv);
  vec3 position = v_position_u.xyz;
  vec3 normal = normalize(gl_FrontFacing ? v_normal_v.xyz : -v_normal_v.xyz);
  vec3 to_eye = view.eye.xyz - position;
  float distance_to_eye = length(to_eye);
  Surface s = Surface(base.rgb, max(base.a, part.opaque) * v_surface.w, part.emissive, v_surface.x,
                      v_surface.y, normal, position,
                      mix(-view.forward.xyz, to_eye / distance_to_eye, bvec3(view.eye.w)), uv);
  float occlusion = 1;
  if (kMaps == 2) {
    vec2 metallic_roughness = texture(surface_map, map_coordinates(1, v_coordinates)).bg;
    s.metallic *= metallic_roughness.x;
    s.roughness *= metallic_roughness.y;
    s.normal = apply_normal_map(normal, position, map_coordinates(2, v_coordinates));
    s.emission *= texture(emissive_map, map_coordinates(3, v_coordinates)).rgb;
    occlusion =
        mix(1, texture(occlusion_map, map_coordinates(4, v_coordinates)).r, part.occlusion_strength);
  }
  s.emission += base.rgb * v_surface.z;
#ifdef GAME_SHADER
  read_parameters(v_parameters);
  surface(s);
  s.normal = normalize(s.normal);
#endif
  if (kMasked && base.a < part.cutoff) discard;
  if (kDepthOnly) return;

  if (kOcclusion) occlusion *= textureLod(screen_occlusion_map, gl_FragCoord.xy / view.pixels, 0).r;
  vec3 light = kUnlit ? s.color : shaded(s, normal, occlusion);
  float fog = min(distance_to_eye * lighting.horizon.w, 1);
  fog = fog * fog * (3 - 2 * fog) * fog;
  // Fog hides a bright light no later than a white surface.
  light = mix(clamp(light, 0, 1 + 1000 * (1 - fog) * (1 - fog)), lighting.horizon.rgb, fog);
  float alpha = clamp(s.alpha, 0, 1);
  f_color = kBlended ? vec4(light, 1) * alpha : vec4(light, kUnlit ? 1 : fog);
}

#ifdef GAME_SHADER
#include "game.glsl"
#endif
