// What a game's material shader works on. docs/shaders.md describes it.

struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 uv;
  vec4 color;
  vec3 world_position;
};

struct Surface {
  vec3 color;
  float alpha;
  vec3 emission;
  float metallic;
  float roughness;
  vec3 normal;
  vec3 position;
  vec3 to_eye;
  vec2 uv;
};

#ifdef GAME_SHADER
void read_parameters(uint first);
void vertex(inout Vertex v);
void surface(inout Surface s);
#endif
