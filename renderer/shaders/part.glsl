// The part of a model that is being drawn. Surface in loading/model.hpp has the same layout.

layout(constant_id = 0) const uint kMaps = 0;
layout(constant_id = 1) const bool kMasked = false;
layout(constant_id = 2) const bool kUnlit = false;
layout(constant_id = 3) const bool kShadow = false;

layout(push_constant) uniform Part {
  vec4 color;
  vec3 emissive;
  float cutoff;
  float metallic;  // Below 0, this and the roughness are the instance's.
  float roughness;
  float normal_scale;
  float opaque;  // 1 if the alpha of its colours means nothing.
}
part;
