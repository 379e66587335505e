#include "baking.hpp"

#include <recastnavigation/DetourNavMesh.h>

#include <transform/hierarchy.hpp>

#include "grid.hpp"
#include "mesh.hpp"
#include "report.hpp"

namespace {

using Ancestors = holm::Query<const Transform, holm::Optional<const holm::Parent>>;
using Movers =
    holm::Query<holm::With<Transform>, holm::Optional<const Body>, holm::Optional<const Character>,
                holm::Optional<const Agent>, holm::Optional<const holm::Parent>>;

struct Level {
  Ancestors ancestors;
  Movers movers;
  holm::Query<const Collider, holm::With<Transform>> colliders;
  std::span<const holm::UntypedQuery> maps;  ///< Empty in a game without tile maps.

  [[nodiscard]] transform::Pose pose_of(holm::Entity entity) const {
    const holm::Parent self{entity};
    return transform::pose_of_parent(&self, ancestors);
  }

  [[nodiscard]] bool moves(holm::Entity entity) const {
    while (const auto found = movers.get(entity)) {
      const auto [body, character, agent, parent] = *found;
      if (body != nullptr || character != nullptr || agent != nullptr) return true;
      if (parent == nullptr) break;
      entity = parent->entity;
    }
    return false;
  }

  [[nodiscard]] std::vector<Solid> fixed_solids(std::uint32_t mask) const {
    std::vector<Solid> solids;
    colliders.each([&](holm::Entity entity, const Collider& collider) {
      if (collider.trigger || (collider.layers & mask) == 0 || moves(entity)) return;
      solids.push_back({pose_of(entity), collider});
    });
    return solids;
  }

  [[nodiscard]] std::vector<Solid> solids_for(holm::Entity entity, const NavMesh& mesh) const {
    if (mesh.model.empty()) return fixed_solids(mesh.mask);
    Solid solid{pose_of(entity), {}};
    solid.collider.shape = deps::physics::Shape::mesh;
    solid.collider.model = mesh.model;
    return {solid};
  }

  /// Nothing while its tile map is yet to be loaded.
  [[nodiscard]] std::optional<GridLayout> layout_of(holm::Entity entity,
                                                    const NavGrid& grid) const {
    const transform::Pose pose = pose_of(entity);
    GridLayout layout{pose.position, {grid.columns, grid.rows}, grid.cell_size, grid.radius};
    if (maps.empty() || !maps[0].contains(entity)) {
      if (layout.cell_size == 0) layout.cell_size = 1;
      return layout;
    }
    const std::optional<holm::Row> row = maps[1].get(entity);
    if (!row) return std::nullopt;
    const holm::Value info = (*row)[0];
    for (int axis = 0; axis < 2; ++axis) {
      const auto size = static_cast<float>(info["size"].at(axis).as_number()) * pose.scale[axis];
      if (layout.cell_size == 0) {
        layout.cell_size = size / static_cast<float>(info["columns"].as_integer());
      }
      const float cells = std::ceil(size / layout.cell_size - 1e-3F);
      if (layout.cells[axis] == 0 && std::abs(cells) < 1e9F)
        layout.cells[axis] = static_cast<int>(cells);
    }
    return layout;
  }
};

template <class Bake>
void rebake(Baked& baked, Digest source, const std::vector<Solid>& solids, const Bake& bake) {
  for (const Solid& solid : solids) solid.add_to(source);
  if (baked.source == source.value()) return;
  baked.source = source.value();
  std::vector<std::uint8_t> data;
  try {
    data = bake(solids);
  } catch (const std::runtime_error& error) {
    report(std::string(baked.is_grid ? "a NavGrid" : "a NavMesh") +
           " is not baked: " + error.what());
  }
  baked.checksum = Digest().add(baked.is_grid).add_all<std::uint8_t>(data).value();
  baked.data = data;
}

void refresh(Baked& baked, const Level& level, holm::Entity entity, const NavMesh& mesh) {
  baked.is_grid = false;
  rebake(baked,
         Digest().add(DT_NAVMESH_VERSION, mesh.radius, mesh.height, mesh.step_height, mesh.steepest,
                      mesh.cell_size),
         level.solids_for(entity, mesh), [&](const auto& all) { return bake_mesh(mesh, all); });
}

void refresh(Baked& baked, const Level& level, holm::Entity entity, const NavGrid& grid) {
  const std::optional<GridLayout> layout = level.layout_of(entity, grid);
  if (!layout) return;
  baked.is_grid = true;
  rebake(baked, Digest().add(*layout), level.fixed_solids(grid.mask),
         [&](const auto& all) { return bake_grid(*layout, all); });
}

}  // namespace

void declare_baking(holm::Plugin& plugin) {
  holm::SystemOptions options;
  if (plugin.find_type("tilemap.MapInfo") != nullptr) {
    options.queries = {holm::Terms().read("tilemap.Tilemap"),
                       holm::Terms().read("tilemap.MapInfo")};
  }
  const auto interval = std::max<std::uint64_t>(plugin.tick_rate() / 4, 1);
  const auto bake = [interval](holm::Context& ctx, holm::Query<const NavMesh> meshes,
                               holm::Query<const NavGrid, holm::Without<NavMesh>> grids,
                               holm::Query<Baked> results, Ancestors ancestors, Movers movers,
                               holm::Query<const Collider, holm::With<Transform>> colliders,
                               std::span<const holm::UntypedQuery> maps, holm::Commands& commands) {
    const Level level{ancestors, movers, colliders, maps};
    const auto update = [&](holm::Entity entity, const auto& settings) {
      Baked* baked = results.get(entity);
      if (baked == nullptr) {
        // It is checked again in the next run, since the rest of its level may be on its way.
        Baked first;
        refresh(first, level, entity, settings);
        commands.add(entity, first);
      } else if (ctx.tick() >= baked->next_check) {
        refresh(*baked, level, entity, settings);
        baked->next_check = ctx.tick() + interval;
      }
    };
    meshes.each([&](holm::Entity entity, const NavMesh& mesh) { update(entity, mesh); });
    grids.each([&](holm::Entity entity, const NavGrid& grid) { update(entity, grid); });
    results.each([&](holm::Entity entity, Baked&) {
      if (!meshes.contains(entity) && !grids.contains(entity)) commands.remove<Baked>(entity);
    });
  };
  plugin.start(options, bake);
  options.stage = "movement";
  plugin.system("bake", options, bake);
}
