// The uniforms of one picture. FrameUniforms in drawing/frame_uniforms.hpp has the same layout.

struct Light {
  vec4 position;  // w is its range.
  vec4 color;
};

layout(binding = 0) uniform Frame {
  mat4 view_projection;
  mat4 shadow_view_projection;
  vec4 planes[6];
  vec4 shadow_planes[6];
  vec4 eye;      // w is 1 for a perspective camera.
  vec4 forward;  // The ray through the middle. Adding the next two gives the top right corner's.
  vec4 right;
  vec4 up;
  vec4 to_sun;     // w is the width of a shadow texel in the world, or 0 for no shadows.
  vec4 sun_color;  // w is the same in the map.
  vec4 sky;
  vec4 horizon;  // w is 1 over the distance of the fog.
  vec4 ambient;  // w is the exposure.
  vec2 pixels;
  float blend;
  float teleport_distance;
  uint instances;
  uint earlier_instances;
  uint light_count;
  float shadow_depth;  // Of the map, in the world.
  Light lights[32];
}
frame;

vec3 rotate(vec4 rotation, vec3 point) {
  return point + 2 * cross(rotation.xyz, cross(rotation.xyz, point) + rotation.w * point);
}

vec3 sky_toward(vec3 direction) {
  float rest = 1 - clamp(direction.y, 0, 1);
  return mix(frame.sky.rgb, frame.horizon.rgb, rest * rest * rest * rest);
}
