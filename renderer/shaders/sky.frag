#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 result;

void main() { result = vec4(sky_toward(normalize(ray)), 1); }
