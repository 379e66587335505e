// One camera's view. ViewUniforms in frame/view.hpp has the same layout.

// No shader may branch or loop on uniforms alone: lavapipe then compiles it anew for each call.

layout(binding = 0) uniform View {
  mat4 view_projection;
  vec4 eye;      // w is 1 for a perspective camera.
  vec4 forward;  // The ray through the middle. Adding the next two gives the top right corner's.
  vec4 right;
  vec4 up;
  vec2 pixels;  // Of what is being drawn to.
  float time;   // Of the game, in seconds.
}
view;

vec3 rotate_by(vec4 rotation, vec3 point) {
  return point + 2 * cross(rotation.xyz, cross(rotation.xyz, point) + rotation.w * point);
}
