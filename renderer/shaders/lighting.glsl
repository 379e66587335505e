// What shines on one view. LightingUniforms in passes/lighting.hpp has the same layout.

struct Light {
  vec4 position;  // w is 1 over its range squared.
  vec4 color;     // w is its row in the map of shadows, or -1.
  vec4 cone;      // Its product with (the direction of a ray, 1) is that ray's strength.
};

layout(binding = 1) uniform Lighting {
  mat4 to_sun_space;  // Z is the depth in every cascade.
  vec4 cascades[4];   // The offset and the scale from there to a cascade, and a texel's width.
  vec4 to_sun;        // w is 1 over the depth of the cascades, in the world.
  vec4 sun_color;
  vec4 sky;
  vec4 horizon;        // w is 1 over the distance of the fog.
  vec4 ambient;        // w is the exposure.
  vec4 panorama;       // The cosine and the sine of its rotation, its strength, and its exactness.
  vec4 irradiance[9];  // Of the panorama, as spherical harmonics.
  vec4 shadow_texels;  // The size of one in the sun's map, and in that of the lights.
  vec4 cluster_slices;  // The scale and the offset from the logarithm of a distance.
  float light_shadow_rows;
  Light lights[1024];
}
lighting;

vec3 gradient_toward(vec3 direction) {
  float rest = 1 - clamp(direction.y, 0, 1);
  return mix(lighting.sky.rgb, lighting.horizon.rgb, rest * rest * rest * rest);
}

vec3 in_panorama(vec3 direction) {
  vec2 turn = lighting.panorama.xy;
  return vec3(turn.x * direction.x - turn.y * direction.z, direction.y,
              turn.y * direction.x + turn.x * direction.z);
}
