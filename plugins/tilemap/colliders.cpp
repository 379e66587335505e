#include "colliders.hpp"

#include <algorithm>

#include "libs/text/wording.hpp"
#include "report.hpp"

namespace {

/// Edges are rounded to so many steps in a pixel, so that those that should meet do.
constexpr double kEdgeSteps = 64;

struct Piece {
  Outline outline;  ///< Of a box, it has just the least and the greatest corner until it is merged.
  std::span<const Property> settings;
  std::uint64_t style = 0;  ///< The digest of the settings.
  bool is_one_way = false;
};

bool is_one_way(std::span<const Property> settings, bool otherwise) {
  for (const Property& each : settings) {
    if (each.name == "one_way") otherwise = each.value == "true";
  }
  return otherwise;
}

/// Joins boxes that touch along an axis, and are alike in all else.
void merge_along(int axis, std::vector<Piece>& boxes) {
  const auto key = [&](const Piece& box) {
    const auto& corners = box.outline.points;
    return std::tuple(box.style, corners[0][1 - axis], corners[1][1 - axis]);
  };
  std::ranges::stable_sort(boxes, {}, [&](const Piece& box) {
    return std::pair(key(box), box.outline.points[0][axis]);
  });
  std::vector<Piece> merged;
  for (Piece& box : boxes) {
    // Each top of a stack of one-way boxes can be stood on.
    const bool joins = !merged.empty() && !(axis == 1 && box.is_one_way) &&
                       key(merged.back()) == key(box) &&
                       merged.back().outline.points[1][axis] >= box.outline.points[0][axis];
    if (joins) {
      double& end = merged.back().outline.points[1][axis];
      end = std::max(end, box.outline.points[1][axis]);
    } else {
      merged.push_back(std::move(box));
    }
  }
  boxes = std::move(merged);
}

Piece piece_of(const TileShape& shape, const tiles::Placement& placement, bool layer_is_one_way) {
  Piece piece{.outline = {.is_circle = shape.is_circle},
              .settings = shape.settings.view(),
              .is_one_way = is_one_way(shape.settings.view(), layer_is_one_way)};
  for (const Pair& point : shape.points) piece.outline.points.push_back(tiles::vec(point));
  piece.outline.transform(placement.axes, placement.centre);
  Digest style;
  for (const Property& each : shape.settings) style.add(each.name, each.value);
  piece.style = style.value();
  return piece;
}

/// In pixels from the layer's entity.
std::vector<Piece> pieces_of(const TileChunk& chunk, const LayerColliders& of) {
  const bool layer_is_one_way = is_one_way(of.layer.collider_settings.view(), false);
  std::vector<Piece> boxes;
  std::vector<Piece> pieces;
  for (int i = 0; const std::uint32_t tile : chunk.tiles) {
    const glm::ivec2 cell = glm::ivec2(chunk.column, chunk.row) * tiles::kChunkSide +
                            glm::ivec2(i % tiles::kChunkSide, i / tiles::kChunkSide);
    ++i;
    const TileInfo* info = find_info(of.info, tile);
    if (info == nullptr) continue;
    tiles::Placement placement =
        tiles::place(tile, of.layout.hexagonal, tiles::vec(info->size), tiles::vec(info->offset));
    placement.centre +=
        tiles::cell_corner(of.layout, cell.x, cell.y) + glm::dvec2(0, of.layout.cell_size[1]);
    for (const TileShape& shape : info->shapes) {
      Piece piece = piece_of(shape, placement, layer_is_one_way);
      const bool is_box = piece.outline.is_box();
      if (is_box) {
        const auto [least, most] = piece.outline.bounds();
        piece.outline.points = {glm::round(least * kEdgeSteps) / kEdgeSteps,
                                glm::round(most * kEdgeSteps) / kEdgeSteps};
      }
      (is_box ? boxes : pieces).push_back(std::move(piece));
    }
  }
  merge_along(0, boxes);
  merge_along(1, boxes);
  for (Piece& box : boxes) {
    const auto [least, most] = box.outline.bounds();
    box.outline.points = {least, {most.x, least.y}, most, {least.x, most.y}};
    pieces.push_back(std::move(box));
  }
  return pieces;
}

void set_triple(const holm::Value& target, glm::dvec2 plane, double z) {
  target.at(0).set_number(plane.x);
  target.at(1).set_number(plane.y);
  target.at(2).set_number(z);
}

}  // namespace

void shape_collider(const holm::Value& collider, const Outline& outline, float depth) {
  const auto [least, most] = outline.bounds();
  const glm::dvec2 centre = (least + most) / 2.0;
  set_triple(collider["offset"], centre, 0);
  if (outline.is_circle) {
    const double across = 2 * glm::distance(centre, outline.points[0]);
    collider["shape"].set_text("sphere");
    set_triple(collider["size"], {across, across}, across);
  } else if (outline.is_box()) {
    collider["shape"].set_text("cube");
    set_triple(collider["size"], most - least, depth);
  } else {
    collider["shape"].set_text("hull");
    set_triple(collider["size"], {1, 1}, depth);
    collider["points"].set_list(
        2 * outline.points.size(), [&](std::size_t i, const holm::Value& point) {
          set_triple(point, outline.points[i / 2] - centre, i % 2 == 0 ? -0.5 : 0.5);
        });
  }
}

std::vector<Property> collider_settings(const tiled::Properties& properties,
                                        const ComponentTypes& types) {
  std::vector<Property> settings;
  if (types.collider() == nullptr) return settings;
  for (const tiled::Property& property : properties) try {
      const auto [type, path] = property.name == "one_way"
                                    ? std::pair(types.collider(), property.name)
                                    : types.split(property.name);
      if (type != types.collider() || path.empty()) continue;
      holm::Values trial(*type);
      set_field(trial[0], path, property.value);
      settings.push_back({path, property.value});
    } catch (const std::logic_error& error) {
      report(property.place + ": the property " + holm::text::quote(property.name) + ": " +
             error.what());
    }
  return settings;
}

void apply_settings(const holm::Value& collider, std::span<const Property> settings) {
  for (const Property& each : settings) set_field(collider, each.name, each.value);
}

void LayerColliders::update(const TileChunk& chunk, ChunkState& state,
                            holm::Commands& commands) const {
  if (type == nullptr || !layer.collides) return;
  std::multimap<std::uint64_t, holm::Entity> former;
  for (const SpawnedCollider& each : state.colliders) former.emplace(each.digest, each.entity);

  std::vector<SpawnedCollider> now;
  std::vector<std::pair<holm::Entity, holm::Values>> added;
  for (Piece& piece : pieces_of(chunk, *this)) {
    Digest digest;
    digest.add(piece.style);
    for (const glm::dvec2 point : piece.outline.points) digest.add(point);
    if (const auto kept = former.extract(digest.value())) {
      now.push_back({kept.key(), kept.mapped()});
      continue;
    }
    const auto [least, most] = piece.outline.bounds();
    const glm::dvec2 centre = to_units((least + most) / 2.0, settings);
    for (glm::dvec2& point : piece.outline.points) point = to_units(point, settings) - centre;
    holm::Values collider(*type);
    shape_collider(collider[0], piece.outline, settings.depth);
    apply_settings(collider[0], layer.collider_settings.view());
    apply_settings(collider[0], piece.settings);
    now.push_back({digest.value(), commands.spawn(transform_at(centre), holm::Parent{entity})});
    added.emplace_back(now.back().entity, std::move(collider));
  }
  for (const auto& [spawned, collider] : added) commands.add(spawned, collider);
  for (const auto& [digest, gone] : former) commands.despawn(gone);
  state.colliders = now;
}

const TileInfo* find_info(const MapInfo& info, std::uint32_t tile) {
  const std::span all = info.tiles.view();
  const auto found = std::ranges::lower_bound(all, tile & tiles::kNumber, {}, &TileInfo::tile);
  return found != all.end() && found->tile == (tile & tiles::kNumber) ? &*found : nullptr;
}
