// A corner of a particle, from its number and its age alone. ParticleBatch in
// particles/particle_batch.hpp has the same layouts.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(constant_id = 0) const bool kHasImage = false;

layout(binding = 2) uniform Style {
  vec4 origin_rotation;
  vec3 origin;
  float life;
  vec3 extent;
  float life_variation;
  vec3 direction;
  float spread;
  vec3 gravity;
  float drag;
  float speed, speed_variation, radial_speed, inherit_velocity;
  float size_variation, spin, stretch;
  uint shape;
  vec2 frames;
  bool is_flat, is_additive;
  uint color_count, size_count, emission_count;
  vec4 colors[16];
  vec4 sizes[4];
}
style;

struct Births {
  vec3 position;
  float age;
  vec3 velocity;
  float interval;
  vec3 scale;
  uint seed;
  vec4 rotation;
  vec4 rotation_step;
  uint first;
};
layout(binding = 3) readonly buffer Emissions { Births emissions[]; };

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 color;

const uint kPoint = 0, kSphere = 1, kBox = 2, kDisc = 3;
const float kTurn = 6.2831853;

// What is branched on has a 0 added that is no uniform; view.glsl says why.
uint zero, shape;
bool is_flat;
uint random_state;

// From 0 to 1, by Melissa O'Neill's PCG.
float random() {
  random_state = random_state * 747796405u + 2891336453u;
  uint word = ((random_state >> ((random_state >> 28) + 4)) ^ random_state) * 277803737u;
  return float((word ^ (word >> 22)) >> 8) / 16777216.0;
}

float varied(float variation) { return 1 - variation * random(); }

vec2 on_circle(float angle) { return vec2(cos(angle), sin(angle)); }

// Evenly, among the directions whose Z is above `least`.
vec3 on_sphere(float least) {
  float z = mix(least, 1, random());
  return vec3(on_circle(kTurn * random()) * sqrt(max(1 - z * z, 0)), z);
}

// Within the shape, if it is 2 across.
vec3 in_shape() {
  if (shape == kPoint) return vec3(0);
  if (shape == kBox) return (vec3(random(), random(), random()) * 2 - 1) * vec3(1, 1, !is_flat);
  if (shape == kSphere && !is_flat) return on_sphere(-1) * pow(random(), 1.0 / 3);
  vec3 point = vec3(on_circle(kTurn * random()) * (shape <= kDisc ? sqrt(random()) : 1), 0);
  return is_flat ? point : point.xzy;
}

vec3 heading() {
  vec3 ahead = style.direction + zero;
  if (is_flat) {
    vec2 turn = on_circle(style.spread * (2 * random() - 1));
    return vec3(mat2(turn, -turn.y, turn.x) * ahead.xy, 0);
  }
  vec3 aside = normalize(cross(ahead, abs(ahead.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
  return mat3(aside, cross(ahead, aside), ahead) * on_sphere(cos(style.spread));
}

uint emission_of(uint particle) {
  uint low = 0;
  for (uint high = style.emission_count + zero; high - low > 1;) {
    uint middle = (low + high) / 2;
    if (emissions[middle].first <= particle) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

float size_key(uint key) { return style.sizes[key / 4][key % 4]; }

float size_at(float progress) {
  float place = progress * (style.size_count - 1);
  uint key = uint(place);
  return mix(size_key(key), size_key(min(key + 1, style.size_count - 1)), fract(place));
}

vec4 color_at(float progress) {
  float place = progress * (style.color_count - 1);
  uint key = uint(place);
  return mix(style.colors[key], style.colors[min(key + 1, style.color_count - 1)], fract(place));
}

void main() {
  zero = gl_VertexIndex >> 31;
  shape = style.shape + zero;
  is_flat = uint(style.is_flat) + zero != 0;
  float stretch = style.stretch + zero;
  float spin = style.spin + zero;
  uint particle = gl_VertexIndex / 4;
  Births births = emissions[emission_of(particle)];
  uint number = particle - births.first;
  random_state = births.seed + number;
  random_state = floatBitsToUint(random()) ^ (random_state * 2654435769u);

  float delay = number * births.interval;
  float age = max(births.age - delay, 0);
  float progress = min(age / (style.life * varied(style.life_variation)), 1);
  float size = progress < 1 ? size_at(progress) * varied(style.size_variation) : 0;

  vec3 offset = in_shape();
  vec3 outward = offset / max(length(offset), 1e-6);
  vec3 launch = (heading() * style.speed + outward * style.radial_speed) * varied(style.speed_variation);
  vec4 rotation = normalize(births.rotation + births.rotation_step * number);
  vec3 start = births.position + births.velocity * delay +
               rotate_by(rotation, offset * style.extent * births.scale / 2);
  start = style.origin + rotate_by(style.origin_rotation, start);
  launch = rotate_by(rotation, launch) + births.velocity * style.inherit_velocity;
  launch = rotate_by(style.origin_rotation, launch);

  // The solution of v' = gravity - drag * v. With little drag, the series is more exact.
  float x = style.drag * age;
  float kept = exp(-x);
  float coasting = age * (x < 0.1 ? 1 - x / 2 + x * x / 6 : (1 - kept) / x);
  float falling = x < 0.1 ? age * age * (0.5 - x / 6 + x * x / 24) : (age - coasting) / style.drag;
  vec3 position = start + launch * coasting + style.gravity * falling;

  // It faces the camera, with its top along `up`.
  mat2x3 screen = mat2x3(normalize(view.right.xyz), normalize(view.up.xyz));
  vec2 up = vec2(0, 1);
  float height = size;
  if (stretch != 0) {
    vec2 way = (launch * kept + style.gravity * coasting) * screen * stretch;
    if (length(way) > 1e-6) up = normalize(way);
    height += size != 0 ? length(way) : 0;
  } else if (spin != 0) {
    up = on_circle(kTurn * random() + spin * age * (random() < 0.5 ? -1 : 1));
  }
  uv = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1);
  vec2 corner = vec2(up.y, -up.x) * (uv.x - 0.5) * size - up * (uv.y - 0.5) * height;
  gl_Position = view.view_projection * vec4(position + screen * corner, 1);

  color = color_at(progress) * vec4(1, 1, 1, !style.is_additive);
  if (kHasImage) {
    float frame = floor(progress * style.frames.x * style.frames.y);
    float row = floor((frame + 0.5) / style.frames.x);
    uv = (uv + vec2(frame - row * style.frames.x, row)) / style.frames;
  }
}
