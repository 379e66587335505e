// For opaque parts at rest, whose depth needs nothing but their positions.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 0) in vec3 origin;
layout(location = 1) in vec4 rotation;
layout(location = 2) in vec3 scale;
layout(location = 3) in vec3 position;

void main() {
  gl_Position = view.view_projection * vec4(origin + rotate_by(rotation, scale * position), 1);
}
