// The depth test of what is drawn after the scene has been scaled up, with no depth attachment.

layout(constant_id = 0) const bool kSamplesDepth = false;

layout(binding = 10) uniform sampler2D scene_depth;
layout(push_constant) uniform Viewport { vec2 viewport_corner; };

bool is_hidden_by_scene() {
  if (!kSamplesDepth) return false;
  vec2 place = (gl_FragCoord.xy - viewport_corner) / view.pixels;
  return gl_FragCoord.z < textureLod(scene_depth, place, 0).r;
}
