#include <cmath>
#include <deps/content.hpp>
#include <deps/player.hpp>
#include <deps/renderer.hpp>
#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <numbers>

using deps::content::Places;
using deps::renderer::Material;
using deps::renderer::Text;
using deps::transform::Transform;

/// A player who stands near the entity is at that place.
struct Place {
  holm::String id;
};
HOLM_COMPONENT(Place, id);

struct Whereabouts {
  holm::String place;
  holm::String name;
};
HOLM_COMPONENT(Whereabouts, place, name);
HOLM_ATTRIBUTE(Whereabouts, "replicated", "owner");

struct Tell {
  holm::Entity player;
  holm::String text;
};
HOLM_EVENT(Tell, player, text);

struct Notices {
  holm::List<holm::String> lines = {};
  std::uint32_t age = 0;  ///< Seconds since one came or went.
};
HOLM_COMPONENT(Notices, lines, age);
HOLM_ATTRIBUTE(Notices, "replicated", "owner");

/// A new world gets so many copies of the prefab, in a ring around the entity.
struct Scatter {
  holm::String prefab;
  std::uint32_t count = 1;
  float from = 0;
  float to = 10;
};
HOLM_COMPONENT(Scatter, prefab, count, from, to);

namespace {

constexpr float kReach = 3;
constexpr std::size_t kMaxNotices = 6;
constexpr std::uint32_t kNoticeSeconds = 3;

void scatter(holm::Context& ctx, holm::Query<const Scatter, const Transform> rings,
             holm::Commands& commands) {
  rings.each([&](const Scatter& ring, const Transform& centre) {
    for (std::uint32_t i = 0; i < ring.count; ++i) {
      const float turn =
          (i + ctx.rng().between(0, 0.7F)) * 2 * std::numbers::pi_v<float> / ring.count;
      const float far = ctx.rng().between(ring.from, ring.to);
      const float size = ctx.rng().between(0.8F, 1.3F);
      const auto [x, y, z] = centre.position;
      commands.spawn_scene(ring.prefab,
                           Transform{{x + far * std::cos(turn), y, z + far * std::sin(turn)},
                                     {0, ctx.rng().between(0, 360), 0},
                                     {size, size, size}});
    }
  });
}

void welcome(const deps::player::Joined& joined, holm::Query<holm::With<Notices>> known,
             holm::Commands& commands) {
  static constexpr std::array<std::array<float, 4>, 4> kColors = {
      {{0.2, 0.45, 0.95, 1}, {0.95, 0.3, 0.25, 1}, {0.95, 0.75, 0.2, 1}, {0.7, 0.35, 0.9, 1}}};
  if (known.contains(joined.entity)) return;
  commands.add(joined.entity, Whereabouts{}, Notices{});
  const auto color = kColors.at((joined.number - 1) % kColors.size());
  commands.set_parent(commands.spawn_scene("land.cloak", Material{.color = color}).root(),
                      joined.entity);
  commands.set_parent(
      commands.spawn(Transform{.position = {0, 2.5, 0}},
                     Text{.text = joined.name, .size = 0.5, .bold = true, .billboard = true}),
      joined.entity);
}

void locate(holm::Query<Whereabouts, const Transform> players,
            holm::Query<const Place, const Transform> places,
            holm::Resource<const Places> records) {
  players.each([&](Whereabouts& whereabouts, const Transform& player) {
    Whereabouts now;
    float nearest = kReach;
    places.each([&](const Place& place, const Transform& at) {
      const float distance =
          std::hypot(at.position[0] - player.position[0], at.position[2] - player.position[2]);
      const auto* record = records->records.find_id(place.id);
      if (distance >= nearest || record == nullptr) return;
      nearest = distance;
      now = {record->id, record->name};
    });
    if (now.place != whereabouts.place || now.name != whereabouts.name) whereabouts = now;
  });
}

void show(const Tell& tell, holm::Query<Notices> players) {
  Notices* notices = players.get(tell.player);
  if (notices == nullptr) return;
  std::vector<holm::String> lines = notices->lines.to_vector();
  lines.push_back(tell.text);
  *notices = {std::span(lines).last(std::min(lines.size(), kMaxNotices))};
}

void fade(holm::Query<Notices> players) {
  players.each([](Notices& notices) {
    if (!notices.lines.empty() && ++notices.age > kNoticeSeconds)
      notices = {notices.lines.view().subspan(1), kNoticeSeconds - 1};
  });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.start(scatter);
  plugin.on<deps::player::Joined>("welcome", welcome);
  plugin.system("locate", {.tick = holm::Fixed(10)}, locate);
  plugin.system("tell", {.tick = holm::Manual()},
                [](const deps::content::TellEffect& effect, holm::Writer<Tell> tell) {
                  tell.send({effect.player, effect.text});
                });
  plugin.on<deps::content::Refused>(
      "explain", [](const deps::content::Refused& refused, holm::Writer<Tell> tell) {
        const bool is_rule = refused.system.view().starts_with("content.");
        tell.send({refused.player, is_rule ? "You cannot do that now." : refused.reason});
      });
  plugin.on<Tell>("show", {.stage = "cleanup"}, show);
  plugin.system("fade", {.tick = holm::Every(1)}, fade);
}
