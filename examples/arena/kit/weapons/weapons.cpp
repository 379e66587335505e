// A player keeps only ids and levels, so an edit of the data changes the very next volley.
#include <algorithm>
#include <deps/audio.hpp>
#include <deps/bout.hpp>
#include <deps/content.hpp>
#include <deps/horde.hpp>
#include <deps/player.hpp>
#include <deps/renderer.hpp>
#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <numbers>

#include "patterns.hpp"

namespace {

using deps::content::Weapons;
using deps::content::WeaponsRecord;
using deps::horde::Enemy;
using deps::renderer::Material;
using deps::transform::Transform;
using Enemies = holm::Query<const Enemy, const Transform, holm::Without<Shot>>;

constexpr float kRange = 12;

GroundPoint ground(const Transform& transform) {
  return {transform.position[0], transform.position[2]};
}

Transform transform_of(GroundPoint at, const Shot& shot) {
  const GroundPoint direction =
      shot.orbit != 0 ? to_point(shot.arm) * GroundPoint(0, 1) : to_point(shot.velocity);
  const float yaw =
      std::atan2(-direction.real(), -direction.imag()) * 180 / std::numbers::pi_v<float>;
  const float size = 2 * shot.radius;
  return {{at.real(), 0.7F, at.imag()}, {0, yaw, 0}, {size, size, size}};
}

std::vector<GroundPoint> enemies_in_range(GroundPoint from, Enemies enemies) {
  std::vector<GroundPoint> targets;
  enemies.each([&](const Enemy&, const Transform& transform) {
    if (std::norm(ground(transform) - from) < kRange * kRange) targets.push_back(ground(transform));
  });
  std::ranges::stable_sort(targets, {}, [&](GroundPoint at) { return std::norm(at - from); });
  return targets;
}

void launch(holm::Commands& commands, const WeaponsRecord& record, const Launch& each) {
  const std::array<float, 3> color = {static_cast<float>(record.color[0]),
                                      static_cast<float>(record.color[1]),
                                      static_cast<float>(record.color[2])};
  const holm::Entity entity =
      commands.spawn(each.shot, transform_of(each.at, each.shot),
                     deps::renderer::Mesh{.casts_shadow = false, .model = record.model},
                     Material{.color = {color[0], color[1], color[2], 1}, .emission = 1.6F});
  if (record.light == 0) return;
  commands.add(entity, deps::renderer::PointLight{.color = color,
                                                  .intensity = static_cast<float>(record.light),
                                                  .range = 5,
                                                  .casts_shadow = false});
}

void fire(holm::Context& ctx, holm::Resource<const Weapons> content,
          holm::Query<Arsenal, const Transform> players, Enemies enemies,
          holm::Writer<deps::audio::Play> sounds, holm::Commands& commands) {
  players.each([&](holm::Entity player, Arsenal& arsenal, const Transform& transform) {
    arsenal.clock += ctx.dt() * arsenal.haste;
    const auto is_ready = [&](const Weapon& weapon) { return weapon.ready_at <= arsenal.clock; };
    if (std::ranges::none_of(arsenal.weapons, is_ready)) return;
    const std::vector<GroundPoint> targets = enemies_in_range(ground(transform), enemies);
    if (targets.empty()) return;

    std::vector<Weapon> weapons = arsenal.weapons.to_vector();
    for (Weapon& weapon : weapons) {
      const auto* record = std::ranges::find(content->records, weapon.id, &WeaponsRecord::id);
      if (!is_ready(weapon) || record == content->records.end()) continue;
      weapon.ready_at = arsenal.clock + record->cooldown;
      const Aim aim{ground(transform),
                    targets,
                    static_cast<int>(record->count + weapon.level - 1),
                    static_cast<float>(record->speed),
                    static_cast<float>(record->size),
                    static_cast<std::uint32_t>(record->pierce)};
      for (Launch& each : volley(record->pattern, aim)) {
        each.shot.owner = player;
        each.shot.damage = record->damage * arsenal.power * (0.75 + 0.25 * weapon.level);
        launch(commands, *record, each);
      }
      if (!record->sound.empty()) sounds.send({record->sound, 0.4F});
    }
    arsenal.weapons = weapons;
  });
}

void hit_enemies(Shot& shot, GroundPoint at, Enemies enemies, holm::Writer<deps::horde::Hit> hits) {
  std::vector<holm::Entity> struck;
  enemies.each([&](holm::Entity entity, const Enemy& enemy, const Transform& transform) {
    const GroundPoint direction = ground(transform) - at;
    const float hit_distance = shot.radius + enemy.radius;
    if (std::norm(direction) > hit_distance * hit_distance || shot.hits == 0) return;
    if (std::ranges::binary_search(shot.struck, entity)) return;
    hits.send({entity, to_xz(ground(transform)), shot.damage,
               to_xz(std::polar(shot.push, std::arg(direction)))});
    struck.push_back(entity);
    --shot.hits;
  });
  if (struck.empty()) return;
  struck.insert(struck.end(), shot.struck.begin(), shot.struck.end());
  std::ranges::sort(struck);
  shot.struck = struck;
}

void fly(holm::Context& ctx, holm::Query<Shot, Transform, Material> shots,
         holm::Query<const Transform, holm::With<Arsenal>, holm::Without<Shot>> owners,
         Enemies enemies, holm::Writer<deps::horde::Hit> hits, holm::Commands& commands) {
  const float dt = ctx.dt();
  shots.each([&](holm::Entity entity, Shot& shot, Transform& transform, Material& material) {
    GroundPoint at = ground(transform) + to_point(shot.velocity) * dt;
    if (const Transform* owner = owners.get(shot.owner); owner != nullptr && shot.orbit != 0) {
      shot.arm = to_xz(to_point(shot.arm) * std::polar(1.0F, shot.orbit * dt));
      at = ground(*owner) + to_point(shot.arm);
    }
    shot.radius += shot.growth * dt;
    shot.life -= dt;
    transform = transform_of(at, shot);
    material.color[3] = std::clamp(shot.life * 6, 0.0F, 1.0F);
    hit_enemies(shot, at, enemies, hits);
    if (shot.life <= 0 || shot.hits == 0) commands.despawn(entity);
  });
}

void equip(const deps::player::Joined& joined, holm::Resource<const Weapons> content,
           holm::Commands& commands) {
  std::vector<Weapon> weapons;
  for (const WeaponsRecord& record : content->records) {
    if (record.starting) weapons.push_back({record.id, record.name, 1});
  }
  commands.add(joined.entity, Arsenal{weapons});
}

void give_weapon(holm::Context& ctx, const deps::content::GiveWeaponEffect& effect,
                 holm::Resource<const Weapons> content, holm::Query<Arsenal> arsenals) {
  Arsenal* arsenal = arsenals.get(effect.player);
  if (arsenal == nullptr) return ctx.refuse("nobody to arm");
  std::vector<Weapon> weapons = arsenal->weapons.to_vector();
  auto weapon = std::ranges::find(weapons, effect.weapon.id, &Weapon::id);
  if (weapon == weapons.end()) {
    weapon = weapons.insert(weapon, {effect.weapon.id, content->records[effect.weapon.index].name});
  }
  ++weapon->level;
  arsenal->weapons = weapons;
}

void empower(holm::Context& ctx, const deps::content::EmpowerEffect& effect,
             holm::Query<Arsenal> arsenals) {
  Arsenal* arsenal = arsenals.get(effect.player);
  if (arsenal == nullptr) return ctx.refuse("nobody to empower");
  arsenal->power *= effect.power;
  arsenal->haste *= effect.haste;
}

deps::content::NumberAnswer level(const deps::content::LevelWord& word,
                                  holm::Query<const Arsenal> arsenals) {
  const Arsenal* arsenal = arsenals.get(word.player);
  if (arsenal == nullptr) return {0};
  const auto* weapon = std::ranges::find(arsenal->weapons, word.weapon.id, &Weapon::id);
  return {weapon == arsenal->weapons.end() ? 0.0 : weapon->level};
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const auto playing = holm::Is(&deps::bout::Bout::phase, deps::bout::Phase::playing);
  plugin.on<deps::player::Joined>("equip", equip);
  plugin.system("fire", {.stage = "combat", .after = {"horde.bite"}, .when = {playing}}, fire);
  plugin.system(
      "fly", {.stage = "combat", .before = {"horde.suffer"}, .after = {"fire"}, .when = {playing}},
      fly);
  plugin.system("give_weapon", {.tick = holm::Manual()}, give_weapon);
  plugin.system("empower", {.tick = holm::Manual()}, empower);
  plugin.system("level", {.tick = holm::Manual()}, level);
}
