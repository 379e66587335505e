// Calls a game's screen shader. docs/shaders.md describes it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 0) in vec2 v_uv;
layout(location = 0) out vec4 f_color;

layout(binding = 3) readonly buffer InstanceData { vec4 instance_data[]; };
layout(binding = 11) uniform sampler2D picture_map;

void read_parameters(uint first);
vec3 screen(vec2 uv);

vec3 picture(vec2 uv) { return textureLod(picture_map, uv, 0).rgb; }

void main() {
  read_parameters(0);
  f_color = vec4(screen(v_uv), 1);
}

#include "game.glsl"
