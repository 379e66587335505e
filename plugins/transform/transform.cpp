// Y is up, and an unturned thing faces -Z. docs/space.md describes the package.
#include <algorithm>
#include <holm/holm.hpp>
#include <transform/pose.hpp>
#include <unordered_map>
#include <vector>

/// Relative to the parent, if that has one too.
struct Transform {
  std::array<float, 3> position = {};
  std::array<float, 3> rotation = {};  ///< Pitch, yaw and roll, in degrees.
  std::array<float, 3> scale = {1, 1, 1};
};
HOLM_COMPONENT(Transform, position, rotation, scale);
HOLM_ATTRIBUTE(Transform, "replicated");
HOLM_FIELD_ATTRIBUTE(Transform, position, "interpolated");
HOLM_FIELD_ATTRIBUTE(Transform, rotation, "interpolated", "rotation");
HOLM_FIELD_ATTRIBUTE(Transform, scale, "interpolated");

/// Where a child is in the world, as of the end of the last tick. Others have none.
struct Global {
  std::array<float, 3> position = {};
  std::array<float, 3> rotation = {};
  std::array<float, 3> scale = {1, 1, 1};
};
HOLM_COMPONENT(Global, position, rotation, scale);

/// On the root of a model that was spawned as a prefab. Its descendants are the file's nodes.
struct Model {
  holm::String file = {};
};
HOLM_COMPONENT(Model, file);
HOLM_ATTRIBUTE(Model, "replicated");

/// What `find` goes by. An entity that was made from a model has the name of its node.
struct Name {
  holm::String text = {};
};
HOLM_COMPONENT(Name, text);
HOLM_ATTRIBUTE(Name, "replicated");

struct Search {
  holm::String name = {};
  holm::Entity within = {};  ///< If not null, only its descendants count.
};
HOLM_MESSAGE(Search, name, within);

struct Found {
  holm::Entity entity = {};           ///< The first of them; null if there is none.
  holm::List<holm::Entity> all = {};  ///< In order of index.
};
HOLM_MESSAGE(Found, entity, all);

/// A line in the world, which the renderer draws over the scene. One from a tick is shown until the
/// next tick, and one from a frame system for that frame.
struct Line {
  std::array<float, 3> from = {};
  std::array<float, 3> to = {};
  std::array<float, 4> color = {1, 1, 1, 1};
};
HOLM_EVENT(Line, from, to, color);
HOLM_TRANSIENT(Line);

enum class DebugKind : std::uint8_t { sphere, box, capsule, circle, line, arrow, label };
HOLM_ENUM(DebugKind, sphere, box, capsule, circle, line, arrow, label);

/// An outline or a label, which is shown as a Line is, or for longer.
struct DebugShape {
  DebugKind kind = DebugKind::sphere;
  std::array<float, 3> position = {};
  std::array<float, 3> to = {};  ///< The other end of a line, and the tip of an arrow.
  std::array<float, 3> rotation = {};
  std::array<float, 3> size = {1, 1, 1};  ///< Of a box.
  float radius = 0.5F;
  float height = 2;        ///< Of a capsule, with its ends.
  holm::String text = {};  ///< At `position`, with any kind.
  std::array<float, 4> color = {1, 1, 1, 1};
  float duration = 0;  ///< In seconds of game time.
};
HOLM_EVENT(DebugShape, kind, position, to, rotation, size, radius, height, text, color, duration);
HOLM_TRANSIENT(DebugShape);

/// Whether packages are to outline what cannot be seen, such as colliders.
struct Outlines {
  bool shown = false;
};
HOLM_RESOURCE(Outlines, shown);
HOLM_TRANSIENT(Outlines);

namespace {

using transform::Pose;
using Placeables = holm::Query<const Transform, holm::Optional<const holm::Parent>>;

/// Works out each parent's pose once, and with no recursion, since a chain may be of any length.
class PoseCache {
 public:
  explicit PoseCache(Placeables all) : all_(all) {}

  Pose pose_of(holm::Entity entity) {
    Pose pose;
    while (const auto found = all_.get(entity)) {
      if (const auto known = poses_.find(entity); known != poses_.end()) {
        pose = known->second;
        break;
      }
      const auto [own, parent] = *found;
      chain_.emplace_back(entity, &own);
      entity = parent != nullptr ? parent->entity : holm::Entity();
    }
    for (; !chain_.empty(); chain_.pop_back()) {
      pose = pose * Pose::of(*chain_.back().second);
      poses_[chain_.back().first] = pose;
    }
    return pose;
  }

 private:
  Placeables all_;
  std::unordered_map<holm::Entity, Pose> poses_;
  std::vector<std::pair<holm::Entity, const Transform*>> chain_;
};

Global global_of(const Pose& parent, const Transform& own) {
  if (parent.rotation != Pose().rotation || own.rotation != transform::Triple{}) {
    return (parent * Pose::of(own)).as<Global>();
  }
  // Most of a level is not turned, and angles are most of the work.
  return {transform::triple(parent.position + parent.scale * transform::vec(own.position)),
          {},
          transform::triple(parent.scale * transform::vec(own.scale))};
}

void place(Placeables all,
           holm::Query<const Transform, const holm::Parent, holm::Optional<Global>> children,
           holm::Query<holm::With<Global>, holm::Without<holm::Parent>> orphans,
           holm::Commands& commands) {
  PoseCache cache(all);
  children.each(
      [&](holm::Entity child, const Transform& own, const holm::Parent& parent, Global* global) {
        const auto placed = global_of(cache.pose_of(parent.entity), own);
        if (global != nullptr) {
          *global = placed;
        } else {
          commands.add(child, placed);
        }
      });
  orphans.each([&](holm::Entity orphan) { commands.remove<Global>(orphan); });
}

Found find_named(const Search& search, holm::Context& ctx, holm::Query<const Name> names,
                 holm::Query<const holm::Parent> parents) {
  // One pass serves a whole batch.
  static std::unordered_multimap<std::string_view, holm::Entity> by_name;
  if (ctx.argument_index() == 0) {
    by_name.clear();
    names.each([](holm::Entity entity, const Name& name) { by_name.emplace(name.text, entity); });
  }
  std::vector<holm::Entity> found;
  for (auto [each, end] = by_name.equal_range(search.name); each != end; ++each) {
    const holm::Parent* parent = parents.get(each->second);
    while (search.within && parent != nullptr && parent->entity != search.within)
      parent = parents.get(parent->entity);
    if (!search.within || parent != nullptr) found.push_back(each->second);
  }
  std::ranges::sort(found, {}, &holm::Entity::index);
  return {found.empty() ? holm::Entity() : found.front(), found};
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.start(place);
  plugin.system("place", {.stage = "placement", .attributes = {{"local"}}}, place);
  plugin.system("refresh", {.tick = holm::Manual(), .attributes = {{"local"}}}, place);
  plugin.system("find", {.tick = holm::Manual()}, find_named);
}
