#include "particles/particle_batch.hpp"

#include <algorithm>
#include <cmath>
#include <transform/pose.hpp>

#include "loading/picture.hpp"

namespace {

glm::vec4 vector_of(const std::array<float, 4>& four) {
  return {four[0], four[1], four[2], four[3]};
}

/// What is not a number is 0.
float clamped(float value, float most) { return value > 0 ? std::min(value, most) : 0; }

/// Keys that are evenly spread over a life. Of too many, the nearest ones stay.
template <class Key, class Kept, class Convert>
std::uint32_t keep_keys(std::span<const Key> keys, Kept& kept, Convert convert) {
  const std::size_t count = std::min(keys.size(), kept.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t steps = std::max<std::size_t>(count - 1, 1);
    kept[i] = convert(keys[(i * (keys.size() - 1) + steps / 2) / steps]);
  }
  return count;
}

ParticleBatch::Uniforms uniforms_of_style(const ParticleStyle& style) {
  constexpr float kMaxBrightness = 1000;
  constexpr std::array kSameSize{1.0F};
  constexpr std::array kFadeOut{Rgba{1, 1, 1, 1}, Rgba{1, 1, 1, 1}, Rgba{1, 1, 1, 0}};
  const glm::vec3 direction = transform::vec(style.direction);
  ParticleBatch::Uniforms uniforms{
      .life = style.life,
      .extent = transform::vec(style.extent),
      .life_variation = clamped(style.life_variation, 1),
      .direction = glm::length(direction) > 0 ? glm::normalize(direction) : glm::vec3(0, 1, 0),
      .spread = glm::radians(clamped(style.spread, 180)),
      .gravity = transform::vec(style.gravity),
      .drag = clamped(style.drag, 1e6F),
      .speed = style.speed,
      .speed_variation = clamped(style.speed_variation, 1),
      .radial_speed = style.radial_speed,
      .inherit_velocity = style.inherit_velocity,
      .size_variation = clamped(style.size_variation, 1),
      .spin = glm::radians(style.spin),
      .stretch = style.stretch,
      .shape = static_cast<std::uint32_t>(style.shape),
      .frames = glm::max(glm::vec2(style.frames[0], style.frames[1]), 1.0F),
      .is_flat = style.flat,
      .is_additive = style.additive};
  uniforms.size_count =
      keep_keys<float>(style.sizes.empty() ? kSameSize : style.sizes.view(), uniforms.sizes,
                       [&](float key) { return key * style.size; });
  uniforms.color_count = keep_keys<Rgba>(
      style.colors.empty() ? kFadeOut : style.colors.view(), uniforms.colors, [&](const Rgba& key) {
        glm::vec4 color = vector_of(key) * vector_of(style.color);
        color.a = clamped(color.a, 1);
        for (int i = 0; i < 3; ++i) {
          color[i] = srgb_to_linear(clamped(color[i], 1)) *
                     clamped(style.brightness, kMaxBrightness) * color.a;
        }
        return color;
      });
  return uniforms;
}

/// How far from its emitter a particle can be by an age.
float reach_of(const ParticleBatch::Uniforms& style, const ParticleBatch::Births& births) {
  const float speed = std::abs(style.speed) + std::abs(style.radial_speed) +
                      std::abs(style.inherit_velocity) * glm::length(births.velocity);
  const float coasting = std::min(births.age, 1 / style.drag);
  const float falling = glm::length(style.gravity) * coasting;
  float size = 0;
  for (const float key : style.sizes) size = std::max(size, std::abs(key));
  return glm::length(style.extent * births.scale) / 2 + speed * coasting + falling * births.age +
         size + std::abs(style.stretch) * (speed + falling);
}

/// Those of `emission` that are alive at `now`, and how many they are.
std::pair<ParticleBatch::Births, std::uint32_t> living(const Emission& emission, double now,
                                                       float life) {
  const double age = now - emission.time;
  double first = 0;
  double end = age >= 0 && age < life ? emission.count : 0;
  if (emission.interval > 0) {
    first = std::max(std::floor((age - life) / emission.interval) + 1, 0.0);
    end = std::min<double>(std::floor(age / emission.interval) + 1, emission.count);
  }
  if (!(end > first)) return {};
  const double skipped = first * emission.interval;
  const glm::vec3 velocity = transform::vec(emission.velocity);
  const glm::vec4 rotation = vector_of(emission.first_rotation);
  glm::vec4 last_rotation = vector_of(emission.last_rotation);
  if (glm::dot(rotation, last_rotation) < 0) last_rotation = -last_rotation;
  const glm::vec4 step = (last_rotation - rotation) / std::max(emission.count - 1.0F, 1.0F);
  return {{.position = transform::vec(emission.position) + velocity * static_cast<float>(skipped),
           .age = static_cast<float>(age - skipped),
           .velocity = velocity,
           .interval = static_cast<float>(emission.interval),
           .scale = transform::vec(emission.scale),
           .seed = emission.seed + static_cast<std::uint32_t>(first),
           .rotation = rotation + step * static_cast<float>(first),
           .rotation_step = step},
          static_cast<std::uint32_t>(end - first)};
}

ParticleBatch batch_of(const ParticleGroup& group, float fraction) {
  constexpr std::uint32_t kMaxCount = 1U << 30U;
  ParticleBatch batch{.uniforms = uniforms_of_style(group.style),
                      .image = group.style.image.str(),
                      .layer = group.style.layer,
                      .is_bright = group.style.brightness > 1};
  glm::vec3 least(INFINITY);
  glm::vec3 most(-INFINITY);
  float reach = 0;
  for (const Emission& emission : group.emissions) {
    auto [births, count] =
        living(emission, group.time - (1 - fraction) * group.step, group.style.life);
    count = std::min(count, kMaxCount - batch.count);
    const glm::vec3 last = births.position + births.velocity * (births.interval * (count - 1));
    if (count == 0 || !std::isfinite(last.x + last.y + last.z)) continue;
    births.first = std::exchange(batch.count, batch.count + count);
    batch.emissions.push_back(births);
    least = glm::min(least, glm::min(births.position, last));
    most = glm::max(most, glm::max(births.position, last));
    reach = std::max(reach, reach_of(batch.uniforms, births));
  }
  const glm::quat rotation = glm::slerp(transform::turn(group.earlier_origin.rotation),
                                        transform::turn(group.origin.rotation), fraction);
  batch.uniforms.origin = glm::mix(transform::vec(group.earlier_origin.position),
                                   transform::vec(group.origin.position), fraction);
  batch.uniforms.origin_rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
  batch.uniforms.emission_count = batch.emissions.size();
  batch.sphere = {batch.uniforms.origin + rotation * ((least + most) / 2.0F),
                  glm::distance(least, most) / 2 + reach};
  return batch;
}

}  // namespace

std::vector<ParticleBatch> extract_particles(DrawnParticles groups, float fraction) {
  std::vector<std::pair<double, const ParticleGroup*>> by_age;
  groups.each([&](const ParticleGroup& group) {
    if (group.time >= 0) by_age.emplace_back(-group.time, &group);
  });
  // Groups at one depth then keep their order, whichever others come and go.
  std::ranges::stable_sort(by_age, {}, [](const auto& each) { return each.first; });
  std::vector<ParticleBatch> batches;
  for (const auto& [age, group] : by_age) {
    ParticleBatch batch = batch_of(*group, fraction);
    if (batch.count > 0) batches.push_back(std::move(batch));
  }
  return batches;
}
