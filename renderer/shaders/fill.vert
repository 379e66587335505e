// One triangle over the whole viewport.
#version 450

layout(location = 0) out vec2 v_uv;

void main() {
  v_uv = vec2(gl_VertexIndex == 1 ? 2 : 0, gl_VertexIndex == 2 ? 2 : 0);
  gl_Position = vec4(v_uv * 2 - 1, 0, 1);
}
