// Interpolates each mesh between two ticks, and adds it to its batch's list for the camera, for the
// sun, for both or for neither.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(local_size_x = 64) in;

// As in scene.hpp.
struct Instance {
  vec4 position_pitch;
  vec4 yaw_roll_scale;
  vec4 scale_color;
  vec4 alpha_surface;
  float tiling;
  uint batch;
  uint key;
  uint earlier;
};

// As in drawing/mesh_renderer.cpp.
struct Batch {
  vec4 sphere;
  uint first;
  uint casts_shadow;
  uint visible;
  uint shadow_casters;
};

// As mesh.vert takes it.
struct DrawInstance {
  vec4 position_tiling;
  vec4 rotation;
  vec4 scale;
  vec4 color;
  vec4 surface;
};

layout(binding = 1) readonly buffer Instances { Instance instances[]; };
layout(binding = 2) readonly buffer Earlier { Instance earlier[]; };
layout(binding = 3) buffer Batches { Batch batches[]; };
layout(binding = 4) writeonly buffer Visible { DrawInstance visible[]; };
layout(binding = 5) writeonly buffer ShadowCasters { DrawInstance shadow_casters[]; };

vec3 scale_of(Instance instance) {
  return vec3(instance.yaw_roll_scale.zw, instance.scale_color.x);
}

// Roll, then pitch, then yaw.
vec4 rotation_of(Instance instance) {
  vec3 halves = radians(mod(vec3(instance.position_pitch.w, instance.yaw_roll_scale.xy), 360)) / 2;
  vec3 s = sin(halves);
  vec3 c = cos(halves);
  return vec4(s.x * c.y * c.z + c.x * s.y * s.z, c.x * s.y * c.z - s.x * c.y * s.z,
              c.x * c.y * s.z - s.x * s.y * c.z, c.x * c.y * c.z + s.x * s.y * s.z);
}

// The short way, and at an even pace, as for the camera and the sprites.
vec4 slerp(vec4 from, vec4 to, float blend) {
  float cosine = dot(from, to);
  if (cosine < 0) from = -from;
  if (abs(cosine) > 0.999) return normalize(mix(from, to, blend));
  float angle = acos(abs(cosine));
  return normalize(from * sin(angle * (1 - blend)) + to * sin(angle * blend));
}

vec3 linear(vec3 srgb) {
  return mix(srgb / 12.92, pow((max(srgb, 0) + 0.055) / 1.055, vec3(2.4)),
             greaterThan(srgb, vec3(0.04045)));
}

void main() {
  if (gl_GlobalInvocationID.x >= frame.instances) return;
  Instance now = instances[gl_GlobalInvocationID.x];
  vec3 position = now.position_pitch.xyz;
  vec4 rotation = rotation_of(now);
  vec3 scale = scale_of(now);
  if (now.earlier < frame.earlier_instances) {
    Instance previous = earlier[now.earlier];
    if (previous.key == now.key &&
        distance(previous.position_pitch.xyz, position) <= frame.teleport_distance) {
      rotation = slerp(rotation_of(previous), rotation, frame.blend);
      position = mix(previous.position_pitch.xyz, position, frame.blend);
      scale = mix(scale_of(previous), scale, frame.blend);
    }
  }

  vec4 sphere = batches[now.batch].sphere;
  vec4 centre = vec4(position + rotate(rotation, scale * sphere.xyz), 1);
  float radius = sphere.w * max(abs(scale.x), max(abs(scale.y), abs(scale.z)));
  bool is_visible = true;
  bool casts = batches[now.batch].casts_shadow != 0;
  for (int i = 0; i < 6; ++i) {
    is_visible = is_visible && dot(frame.planes[i], centre) >= -radius;
    casts = casts && dot(frame.shadow_planes[i], centre) >= -radius;
  }

  DrawInstance result =
      DrawInstance(vec4(position, now.tiling), rotation, vec4(scale, 0),
                   vec4(linear(now.scale_color.yzw), clamp(now.alpha_surface.x, 0, 1)),
                   vec4(now.alpha_surface.yzw, 0));
  uint first = batches[now.batch].first;
  if (is_visible) visible[first + atomicAdd(batches[now.batch].visible, 1)] = result;
  if (casts) shadow_casters[first + atomicAdd(batches[now.batch].shadow_casters, 1)] = result;
}
