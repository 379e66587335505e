#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 11) uniform sampler2D source;

void main() { result = texture(source, uv); }
