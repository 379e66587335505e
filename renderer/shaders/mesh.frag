// glTF's metallic-roughness model, scaled so that white, facing a light of intensity 1, is 1.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "part.glsl"

layout(location = 0) in vec4 place_u;
layout(location = 1) in vec4 facing_v;
layout(location = 2) in vec4 color;
layout(location = 3) flat in vec4 surface;

layout(location = 0) out vec4 result;

layout(binding = 6) uniform sampler2DShadow shadow_map;
layout(binding = 8) uniform sampler2D color_map;
layout(binding = 9) uniform sampler2D surface_map;
layout(binding = 10) uniform sampler2D normal_map;
layout(binding = 11) uniform sampler2D emissive_map;
layout(binding = 12) uniform sampler2D occlusion_map;

struct Spot {
  vec3 normal;
  vec3 to_eye;
  vec3 diffuse;
  vec3 specular;
  float roughness;
};

vec3 reflected(Spot spot, vec3 to_light) {
  vec3 halfway = normalize(to_light + spot.to_eye * 1.0001);
  float lit = max(dot(spot.normal, to_light), 0);
  float seen = max(dot(spot.normal, spot.to_eye), 1e-3);
  float aligned = max(dot(spot.normal, halfway), 0);
  float alpha = spot.roughness * spot.roughness;
  float spread = aligned * aligned * (alpha * alpha - 1) + 1;
  float facets = alpha * alpha / (spread * spread);
  float unhidden = 0.5 / mix(2 * lit * seen, lit + seen, alpha);
  float slant = 1 - max(dot(halfway, spot.to_eye), 0);
  vec3 fresnel = mix(spot.specular, vec3(1), slant * slant * slant * slant * slant);
  return (spot.diffuse + fresnel * facets * unhidden) * lit;
}

float sunlit(vec3 place, vec3 normal) {
  if (frame.to_sun.w == 0) return 1;
  // Looking from a little above the surface keeps it from shading itself.
  vec3 at = (frame.to_shadow * vec4(place + normal * frame.to_sun.w * 1.8, 1)).xyz;
  float fade = clamp(max(abs(at.x), abs(at.y)) * 10 - 9, 0, 1);
  float depth = at.z + frame.to_sun.w / frame.shadow_depth + 2.0 / 65535;
  vec2 uv = at.xy / 2 + 0.5;
  float reach = frame.sun_color.w / 2;
  float lit = textureLod(shadow_map, vec3(uv + vec2(reach, reach), depth), 0) +
              textureLod(shadow_map, vec3(uv + vec2(-reach, reach), depth), 0) +
              textureLod(shadow_map, vec3(uv + vec2(reach, -reach), depth), 0) +
              textureLod(shadow_map, vec3(uv + vec2(-reach, -reach), depth), 0);
  return at.z < 0 ? 1 : mix(lit / 4, 1, fade);
}

// The map's axes come from how its coordinates change over the screen, so no tangents are needed.
vec3 bumped(vec3 normal, vec3 place, vec2 uv) {
  vec3 bump = texture(normal_map, uv).xyz * 2 - 1;
  vec2 across = dFdx(uv);
  vec2 down = dFdy(uv);
  float side = sign(across.x * down.y - across.y * down.x);
  vec3 u = (down.y * dFdx(place) - across.y * dFdy(place)) * side;
  vec3 v = (across.x * dFdy(place) - down.x * dFdx(place)) * side;
  if (side == 0 || part.bumpiness == 0) return normal;
  vec3 sideways = normalize(u) * bump.x - normalize(v) * bump.y;
  return normalize(sideways * part.bumpiness + normal * bump.z);
}

// Leaves dim colours as they are. Bright ones keep their hue as they near 1, and pale beyond it.
vec3 tone_mapped(vec3 light) {
  const float kKnee = 0.6;
  float peak = max(light.r, max(light.g, light.b));
  float over = max(peak - kKnee, 0);
  float shown = min(peak, kKnee) + (1 - kKnee) * over / (over + 1 - kKnee);
  float paling = (peak - shown) / (peak - shown + 6);
  return mix(light * (shown / max(peak, 1e-6)), vec3(shown), paling);
}

vec3 surroundings(Spot spot) {
  vec3 mirrored = reflect(-spot.to_eye, spot.normal);
  vec3 blurred = frame.ambient.rgb * (0.8 + 0.3 * spot.normal.y);
  vec3 sharp = mix(frame.ambient.rgb / 2, sky_toward(mirrored), smoothstep(-0.2, 0.1, mirrored.y));
  return spot.diffuse * blurred + spot.specular * mix(sharp, blurred, spot.roughness);
}

vec3 shade(vec3 base, vec2 uv) {
  vec3 place = place_u.xyz;
  vec3 normal = normalize(gl_FrontFacing ? facing_v.xyz : -facing_v.xyz);
  vec2 finish = surface.xy;
  vec3 glow = part.emissive;
  float open = 1;
  Spot spot;
  spot.normal = normal;
  if (kMaps == 2) {
    finish *= texture(surface_map, uv).bg;
    glow *= texture(emissive_map, uv).rgb;
    open = texture(occlusion_map, uv).r;
    spot.normal = bumped(normal, place, uv);
  }
  float metallic = clamp(finish.x, 0, 1);
  spot.roughness = clamp(finish.y, 0.08, 1);
  spot.to_eye = frame.eye.w == 1 ? normalize(frame.eye.xyz - place) : -frame.forward.xyz;
  spot.diffuse = base * (1 - metallic);
  spot.specular = mix(vec3(0.04), base, metallic);

  vec3 light = surroundings(spot) * open;
  light += reflected(spot, frame.to_sun.xyz) * frame.sun_color.rgb * sunlit(place, normal);
  for (uint i = 0; i < frame.light_count; ++i) {
    vec3 offset = frame.lights[i].place.xyz - place;
    float squared = max(dot(offset, offset), 0.01);
    float part_of_range = squared / (frame.lights[i].place.w * frame.lights[i].place.w);
    float window = clamp(1 - part_of_range * part_of_range, 0, 1);
    light += reflected(spot, offset * inversesqrt(squared)) * frame.lights[i].color.rgb *
             (window * window / squared);
  }
  return tone_mapped((light + glow + base * surface.z) * frame.ambient.w);
}

void main() {
  vec2 uv = vec2(place_u.w, facing_v.w);
  vec4 base = kMaps == 0 ? color : color * texture(color_map, uv);
  vec3 shown = kUnlit ? base.rgb : shade(base.rgb, uv);
  if (kMasked && base.a < part.cutoff) discard;
  float fog = min(distance(frame.eye.xyz, place_u.xyz) * frame.horizon.w, 1);
  float alpha = max(base.a, part.opaque) * surface.w;
  result = vec4(mix(shown, frame.horizon.rgb, fog * fog * (3 - 2 * fog) * fog) * alpha, alpha);
}
