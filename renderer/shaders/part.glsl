// The part of a model that is being drawn. Surface in models/model.hpp has the same layout, and
// Constant in meshes/mesh_renderer.cpp the same numbers.

layout(constant_id = 0) const uint kMaps = 0;  // None, the colour's, or all.
layout(constant_id = 1) const bool kMasked = false;
layout(constant_id = 2) const bool kBlended = false;
layout(constant_id = 3) const bool kUnlit = false;
layout(constant_id = 4) const bool kDepthOnly = false;
layout(constant_id = 5) const uint kCascades = 0;
layout(constant_id = 6) const bool kFine = false;  // Soft shadows, and highlights from lamps.
layout(constant_id = 7) const bool kClustered = false;
layout(constant_id = 8) const bool kLightShadows = false;
layout(constant_id = 9) const bool kPanorama = false;
layout(constant_id = 10) const bool kOcclusion = false;
layout(constant_id = 11) const uint kLights = 0;  // Without clusters.

layout(binding = 2) uniform Part {
  vec4 color;
  vec3 emissive;
  float cutoff;
  float metallic;  // Below 0, this and the roughness are the instance's.
  float roughness;
  float normal_scale;
  float occlusion_strength;
  float opaque;         // 1 if the alpha of its colours means nothing.
  float premultiplied;  // 1 if its colour map is.
  // For each map: what the two sets of coordinates add to its U and to its V, and an offset.
  vec4 map_rows[15];
}
part;

// Each instance's joints, morph weights and shader parameters.
layout(binding = 3) readonly buffer InstanceData { vec4 instance_data[]; };

vec2 map_coordinates(int map, vec4 sets) {
  return vec2(dot(part.map_rows[3 * map], sets), dot(part.map_rows[3 * map + 1], sets)) +
         part.map_rows[3 * map + 2].xy;
}
