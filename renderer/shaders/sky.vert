// One triangle over the whole screen, at the greatest depth.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) out vec3 ray;

void main() {
  vec2 corner = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
  ray = frame.forward.xyz + corner.x * frame.right.xyz - corner.y * frame.up.xyz;
  gl_Position = vec4(corner, 0, 1);
}
