// One triangle over the whole view, at the greatest depth.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 0) out vec3 ray;

void main() {
  vec2 corner = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
  ray = view.forward.xyz + corner.x * view.right.xyz - corner.y * view.up.xyz;
  gl_Position = vec4(corner, 0, 1);
}
