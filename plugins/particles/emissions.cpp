#include "emissions.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace {

/// Of an interval, so that rounding does not move a birth into the tick before its own.
constexpr double kSlack = 1e-4;

auto fields_of(const ParticleStyle& style) {
  const auto& [PARTICLE_STYLE_NAMES] = style;
  return std::tie(PARTICLE_STYLE_NAMES);
}

/// How many of the times 0, `interval`, and so on are before `end`.
double count_before(double end, double interval) {
  return std::max(std::ceil(end / interval - kSlack), 0.0);
}

}  // namespace

bool is_same(const ParticleStyle& left, const ParticleStyle& right) {
  return fields_of(left) == fields_of(right);
}

Emission EmitterPath::emission(double time, double interval, std::uint32_t count,
                               std::uint32_t seed) const {
  const auto part = [&](double at) {
    return static_cast<float>(std::clamp(at / seconds, 0.0, 1.0));
  };
  const auto rotation = [&](double at) {
    const glm::quat turn = from.rotation == to.rotation
                               ? to.rotation
                               : glm::slerp(from.rotation, to.rotation, part(at));
    return std::array{turn.x, turn.y, turn.z, turn.w};
  };
  const glm::vec3 way = to.position - from.position;
  return {
      .time = time,
      .interval = interval,
      .seed = seed,
      .count = count,
      .position = transform::triple(from.position + way * part(time)),
      .velocity = transform::triple(time < 0 ? glm::vec3(0) : way / static_cast<float>(seconds)),
      .scale = transform::triple(to.scale),
      .first_rotation = rotation(time),
      .last_rotation = rotation(time + interval * (count - 1))};
}

std::vector<Emission> emit(const Emitter& emitter, float life, const EmitterPath& path,
                           EmitterState& state) {
  std::vector<Emission> emissions;
  if (!emitter.emitting || life == 0) {
    state.ticks = 0;
    state.due = 0;
    return emissions;
  }
  const auto add = [&](double time, double interval, double count) {
    if (count < 1) return;
    const auto whole = static_cast<std::uint32_t>(count);
    emissions.push_back(path.emission(time, interval, whole, state.seed));
    state.seed += whole;
  };
  const bool is_first = state.ticks == 0;
  const double begin = static_cast<double>(state.ticks++) * path.seconds;
  const double seconds =
      emitter.duration > 0 ? std::min(path.seconds, emitter.duration - begin) : path.seconds;
  if (seconds <= path.seconds * kSlack) return emissions;

  if (emitter.rate > 0) {
    const double rate =
        std::min<double>(emitter.rate, kMaxParticles / std::max<double>(life, path.seconds));
    if (is_first && emitter.prewarm) {
      const double earlier = std::floor(rate * life);
      add(-earlier / rate, 1 / rate, earlier);
    }
    const double count = count_before(rate * seconds - state.due, 1);
    add(std::max(state.due, 0.0) / rate, 1 / rate, count);
    state.due += count - rate * seconds;
  }
  const double burst = std::min(emitter.burst, kMaxParticles);
  if (emitter.burst_interval > 0) {
    // At most one in a tick.
    const double interval = std::max<double>(emitter.burst_interval, path.seconds);
    const auto bursts_before = [&](double end) {
      return count_before(end - path.seconds / 2, interval);
    };
    if (is_first || bursts_before(begin + path.seconds) > bursts_before(begin)) add(0, 0, burst);
  } else if (is_first) {
    add(0, 0, burst);
  }
  return emissions;
}

double last_birth(const Emission& emission) {
  return emission.time + emission.interval * (emission.count - 1);
}

bool extend(Emission& last, const Emission& next) {
  constexpr float kNear = 1e-3F;
  const double since = last.interval * last.count;
  const glm::vec3 expected =
      transform::vec(last.position) + transform::vec(last.velocity) * static_cast<float>(since);
  const bool goes_on =
      next.interval > 0 && next.interval == last.interval && last.count < 1U << 30U &&
      next.seed == last.seed + last.count &&
      std::abs(last.time + since - next.time) <= 2 * kSlack * next.interval &&
      glm::distance(expected, transform::vec(next.position)) <= kNear &&
      glm::distance(transform::vec(last.velocity), transform::vec(next.velocity)) <= 10 * kNear &&
      next.scale == last.scale && last.last_rotation == last.first_rotation &&
      next.first_rotation == last.first_rotation && next.last_rotation == last.first_rotation;
  if (goes_on) last.count += next.count;
  return goes_on;
}
