// No particle is stored. An emitter writes what it emits, when and where, into a ParticleGroup of
// the renderer. A group is an entity of its own, so it outlives the emitter, until its last
// particle is gone.
#include <deps/transform.hpp>

#include "emissions.hpp"

namespace {

using deps::renderer::Hidden;
using deps::renderer::ParticleGroup;
using deps::renderer::ParticleOrigin;
using deps::transform::Global;
using deps::transform::Transform;
using transform::Pose;

using Emitters = holm::Query<const Emitter, const Transform, holm::Optional<const Global>,
                             holm::Optional<EmitterState>>;
using Groups = holm::Query<ParticleGroup, EmittedBy>;

/// A list is copied whole to add to it, so a long trail is several groups.
constexpr std::size_t kMaxEmissions = 32;
/// An emitter that goes further in a tick has jumped, and leaves no trail on the way.
constexpr float kLongestMove = 4;

Pose pose_of(const ParticleOrigin& origin) {
  return {transform::vec(origin.position), transform::turn(origin.rotation)};
}

ParticleOrigin moved_from(const ParticleOrigin& earlier, const ParticleOrigin& now) {
  const float way = glm::distance(transform::vec(earlier.position), transform::vec(now.position));
  return way <= kLongestMove ? earlier : now;
}

/// The times of `added` count from the start of the tick. False if the group has no room.
bool append(ParticleGroup& group, EmittedBy& source, std::span<const Emission> added) {
  const double tick_start = group.time - group.step;
  std::vector<Emission> emissions = group.emissions.to_vector();
  std::erase_if(emissions, [&](const Emission& each) {
    return last_birth(each) + group.style.life < tick_start;
  });
  if (emissions.size() >= kMaxEmissions) return false;
  for (Emission each : added) {
    each.time += tick_start;
    source.end = std::max(source.end, last_birth(each) + group.style.life);
    if (emissions.empty() || !extend(emissions.back(), each)) emissions.push_back(each);
  }
  group.emissions = emissions;
  return true;
}

holm::Entity spawn_group(holm::Commands& commands, float dt, ParticleGroup group, EmittedBy source,
                         std::span<const Emission> emissions) {
  group.time = group.step = dt;
  append(group, source, emissions);
  return commands.spawn(group, source);
}

void age(holm::Context& ctx, Groups groups, Emitters emitters,
         holm::Query<holm::With<Hidden>> hidden, holm::Commands& commands) {
  groups.each([&](holm::Entity entity, ParticleGroup& group, EmittedBy& source) {
    if (group.time >= source.end) {
      source.emitter = {};  // So that nothing is added to it in this tick.
      return commands.despawn(entity);
    }
    group.step = ctx.dt();
    group.time += group.step;
    group.earlier_origin = group.origin;
    const auto emitter = emitters.get(source.emitter);
    if (!emitter) return;
    if (source.local) {
      const Transform place = transform::placed(std::get<1>(*emitter), std::get<2>(*emitter));
      group.origin = {place.position, place.rotation};
      group.earlier_origin = moved_from(group.earlier_origin, group.origin);
    }
    const bool is_hidden = hidden.contains(source.emitter);
    if (is_hidden == hidden.contains(entity)) return;
    is_hidden ? commands.add(entity, Hidden{}) : commands.remove<Hidden>(entity);
  });
}

void run_emitters(holm::Context& ctx, Emitters emitters, Groups groups,
                  holm::Query<holm::With<Hidden>> hidden, holm::Commands& commands) {
  emitters.each([&](holm::Entity entity, const Emitter& emitter, const Transform& own,
                    const Global* global, EmitterState* known) {
    const Transform place = transform::placed(own, global);
    const ParticleOrigin now{place.position, place.rotation};
    EmitterState fresh{.place = now};
    if (known == nullptr) fresh.seed = static_cast<std::uint32_t>(ctx.rng().next());
    EmitterState& state = known != nullptr ? *known : fresh;
    const ParticleOrigin earlier = moved_from(std::exchange(state.place, now), now);

    ParticleGroup made{.style = style_of(emitter)};
    EmitterPath path{.seconds = ctx.dt()};
    if (emitter.local) {
      made.earlier_origin = earlier;
      made.origin = now;
    } else {
      path.from = pose_of(earlier);
      path.to = pose_of(now);
    }
    path.to.scale = transform::vec(place.scale);
    const std::vector<Emission> added = emit(emitter, made.style.life, path, state);
    const auto fits_its_group = [&] {
      const auto found = groups.get(state.group);
      if (!found) return false;
      auto [group, source] = *found;
      // A copy of an emitter has its state too, but not its group.
      return source.emitter == entity && source.local == emitter.local &&
             is_same(group.style, made.style) && append(group, source, added);
    };
    if (!added.empty() && !fits_its_group()) {
      state.group = spawn_group(commands, ctx.dt(), made, {entity, emitter.local}, added);
      if (hidden.contains(entity)) commands.add(state.group, Hidden{});
    }
    if (known == nullptr) commands.add(entity, state);
  });
}

void burst(const Burst& burst, holm::Context& ctx, holm::Commands& commands) {
  const ParticleStyle style = style_of(burst);
  if (burst.count == 0 || style.life == 0) return;
  const Pose place = pose_of({burst.position, burst.rotation});
  const Emission emission = EmitterPath{place, place, ctx.dt()}.emission(
      0, 0, std::min(burst.count, kMaxParticles), static_cast<std::uint32_t>(ctx.rng().next()));
  spawn_group(commands, ctx.dt(), {.style = style}, {}, {&emission, 1});
}

/// An Emitter that is added again starts anew.
void forget(holm::Query<holm::With<EmitterState>, holm::Without<Emitter>> former,
            holm::Commands& commands) {
  former.each([&](holm::Entity entity) { commands.remove<EmitterState>(entity); });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  // Clients of a network game emit for themselves, so no group is sent.
  const holm::SystemOptions after_placing{
      .stage = "placement", .after = {"transform.place"}, .attributes = {{"local"}}};
  plugin.system("emit", after_placing,
                [](holm::Context& ctx, Emitters emitters, Groups groups,
                   holm::Query<holm::With<Hidden>> hidden, holm::Reader<Burst> bursts,
                   holm::Query<holm::With<EmitterState>, holm::Without<Emitter>> former,
                   holm::Commands& commands) {
                  age(ctx, groups, emitters, hidden, commands);
                  run_emitters(ctx, emitters, groups, hidden, commands);
                  for (const Burst& each : bursts) burst(each, ctx, commands);
                  forget(former, commands);
                });
}
