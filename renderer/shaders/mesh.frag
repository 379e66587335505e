// glTF's metallic-roughness model, scaled so that white, facing a light of intensity 1, is 1.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "part.glsl"

layout(location = 0) in vec4 world_position_u;
layout(location = 1) in vec4 world_normal_v;
layout(location = 2) in vec4 color;
layout(location = 3) flat in vec4 surface;

layout(location = 0) out vec4 result;

layout(binding = 6) uniform sampler2DShadow shadow_map;
layout(binding = 8) uniform sampler2D color_map;
layout(binding = 9) uniform sampler2D surface_map;
layout(binding = 10) uniform sampler2D normal_map;
layout(binding = 11) uniform sampler2D emissive_map;
layout(binding = 12) uniform sampler2D occlusion_map;

struct SurfacePoint {
  vec3 normal;
  vec3 to_eye;
  vec3 diffuse;
  vec3 specular;
  float roughness;
};

vec3 direct_light(SurfacePoint point, vec3 to_light) {
  vec3 halfway = normalize(to_light + point.to_eye * 1.0001);
  float n_dot_l = max(dot(point.normal, to_light), 0);
  float n_dot_v = max(dot(point.normal, point.to_eye), 1e-3);
  float n_dot_h = max(dot(point.normal, halfway), 0);
  float alpha = point.roughness * point.roughness;
  float denominator = n_dot_h * n_dot_h * (alpha * alpha - 1) + 1;
  float distribution = alpha * alpha / (denominator * denominator);
  float visibility = 0.5 / mix(2 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
  float grazing = 1 - max(dot(halfway, point.to_eye), 0);
  vec3 fresnel = mix(point.specular, vec3(1), grazing * grazing * grazing * grazing * grazing);
  return (point.diffuse + fresnel * distribution * visibility) * n_dot_l;
}

float sun_visibility(vec3 position, vec3 normal) {
  if (frame.to_sun.w == 0) return 1;
  // The offset along the normal prevents shadow acne.
  vec3 at = (frame.shadow_view_projection * vec4(position + normal * frame.to_sun.w * 1.8, 1)).xyz;
  float fade = clamp(max(abs(at.x), abs(at.y)) * 10 - 9, 0, 1);
  float depth = at.z + frame.to_sun.w / frame.shadow_depth + 2.0 / 65535;
  vec2 uv = at.xy / 2 + 0.5;
  float offset = frame.sun_color.w / 2;
  float lit = textureLod(shadow_map, vec3(uv + vec2(offset, offset), depth), 0) +
              textureLod(shadow_map, vec3(uv + vec2(-offset, offset), depth), 0) +
              textureLod(shadow_map, vec3(uv + vec2(offset, -offset), depth), 0) +
              textureLod(shadow_map, vec3(uv + vec2(-offset, -offset), depth), 0);
  return at.z < 0 ? 1 : mix(lit / 4, 1, fade);
}

// The map's axes come from how its coordinates change over the screen, so no tangents are needed.
vec3 apply_normal_map(vec3 normal, vec3 position, vec2 uv) {
  vec3 tangent_normal = texture(normal_map, uv).xyz * 2 - 1;
  vec2 duv_dx = dFdx(uv);
  vec2 duv_dy = dFdy(uv);
  float side = sign(duv_dx.x * duv_dy.y - duv_dx.y * duv_dy.x);
  vec3 u = (duv_dy.y * dFdx(position) - duv_dx.y * dFdy(position)) * side;
  vec3 v = (duv_dx.x * dFdy(position) - duv_dy.x * dFdx(position)) * side;
  if (side == 0 || part.normal_scale == 0) return normal;
  vec3 sideways = normalize(u) * tangent_normal.x - normalize(v) * tangent_normal.y;
  return normalize(sideways * part.normal_scale + normal * tangent_normal.z);
}

// Leaves dim colours as they are. Bright ones keep their hue as they near 1, and pale beyond it.
vec3 tone_mapped(vec3 light) {
  const float kKnee = 0.6;
  float peak = max(light.r, max(light.g, light.b));
  float over = max(peak - kKnee, 0);
  float shown = min(peak, kKnee) + (1 - kKnee) * over / (over + 1 - kKnee);
  float desaturation = (peak - shown) / (peak - shown + 6);
  return mix(light * (shown / max(peak, 1e-6)), vec3(shown), desaturation);
}

vec3 ambient_light(SurfacePoint point) {
  vec3 mirrored = reflect(-point.to_eye, point.normal);
  vec3 blurred = frame.ambient.rgb * (0.8 + 0.3 * point.normal.y);
  vec3 sharp = mix(frame.ambient.rgb / 2, sky_toward(mirrored), smoothstep(-0.2, 0.1, mirrored.y));
  return point.diffuse * blurred + point.specular * mix(sharp, blurred, point.roughness);
}

vec3 shade(vec3 base, vec2 uv) {
  vec3 position = world_position_u.xyz;
  vec3 normal = normalize(gl_FrontFacing ? world_normal_v.xyz : -world_normal_v.xyz);
  vec2 metallic_roughness = surface.xy;
  vec3 emissive = part.emissive;
  float occlusion = 1;
  SurfacePoint point;
  point.normal = normal;
  if (kMaps == 2) {
    metallic_roughness *= texture(surface_map, uv).bg;
    emissive *= texture(emissive_map, uv).rgb;
    occlusion = texture(occlusion_map, uv).r;
    point.normal = apply_normal_map(normal, position, uv);
  }
  float metallic = clamp(metallic_roughness.x, 0, 1);
  point.roughness = clamp(metallic_roughness.y, 0.08, 1);
  point.to_eye = frame.eye.w == 1 ? normalize(frame.eye.xyz - position) : -frame.forward.xyz;
  point.diffuse = base * (1 - metallic);
  point.specular = mix(vec3(0.04), base, metallic);

  vec3 light = ambient_light(point) * occlusion;
  light += direct_light(point, frame.to_sun.xyz) * frame.sun_color.rgb *
           sun_visibility(position, normal);
  for (uint i = 0; i < frame.light_count; ++i) {
    vec3 offset = frame.lights[i].position.xyz - position;
    float squared = max(dot(offset, offset), 0.01);
    float part_of_range = squared / (frame.lights[i].position.w * frame.lights[i].position.w);
    float window = clamp(1 - part_of_range * part_of_range, 0, 1);
    light += direct_light(point, offset * inversesqrt(squared)) * frame.lights[i].color.rgb *
             (window * window / squared);
  }
  return tone_mapped((light + emissive + base * surface.z) * frame.ambient.w);
}

void main() {
  vec2 uv = vec2(world_position_u.w, world_normal_v.w);
  vec4 base = kMaps == 0 ? color : color * texture(color_map, uv);
  vec3 shown = kUnlit ? base.rgb : shade(base.rgb, uv);
  if (kMasked && base.a < part.cutoff) discard;
  float fog = min(distance(frame.eye.xyz, world_position_u.xyz) * frame.horizon.w, 1);
  float alpha = max(base.a, part.opaque) * surface.w;
  result = vec4(mix(shown, frame.horizon.rgb, fog * fog * (3 - 2 * fog) * fog) * alpha, alpha);
}
