#include "objects/placed_object.hpp"

PlacedObject::PlacedObject(const MapContext& context, const tiled::Layer& layer,
                           const tiled::Object& object)
    : context(context), layer(layer), object(object), axes_(context.grid.axes) {
  const glm::dvec2 box = tiles::vec(object.size);
  if (object.tile != 0 || object.shape == tiled::Object::Shape::kText) axes_ = glm::dmat2(1);
  if (object.tile == 0) {
    if (object.points.empty()) anchor_ = axes_ * box / 2.0;
    return;
  }
  const MapTile& tile = tile_.emplace(context.map, object.tile);
  const bool is_isometric = context.map.orientation == tiled::Map::Orientation::kIsometric;
  const glm::dvec2 alignment =
      tiles::vec(tile.set.alignment.value_or(tiled::Point{is_isometric ? 0.5 : 0, 1}));
  const auto [size, offset] = tile.fitted(box);
  tile_size_ = size;
  tile_centre_ = (glm::dvec2(0, 1) - alignment) * box + offset + size * glm::dvec2(0.5, -0.5);
}

Transform PlacedObject::transform() const {
  const glm::dvec2 pixels = context.grid.project(tiles::vec(object.position)) +
                            tiles::vec(layer.offset) + turning(object.rotation) * anchor_;
  return transform_at(to_units(pixels, context.settings), object.rotation);
}

MapObject PlacedObject::description() const {
  std::vector<Pair> points;
  points.reserve(object.points.size());
  for (const tiled::Point& point : object.points) {
    points.push_back(pair_of(to_units(axes_ * tiles::vec(point), context.settings)));
  }
  return {.map = context.entity,
          .id = object.id,
          .kind = object.kind,
          .size = pair_of(tiles::vec(object.size) / double{context.settings.pixels_per_unit}),
          .points = points,
          .properties = listed(object.properties)};
}

Sprite PlacedObject::sprite() const {
  if (!tile_) return {};
  return {.image = tile_->image.name,
          .color = layer.color,
          .region = tile_->sprite_region(),
          .layer = context.draw_layer(layer),
          .pixelated = context.settings.pixelated,
          .flip_x = (object.tile & tiles::kFlipX) != 0,
          .flip_y = (object.tile & tiles::kFlipY) != 0,
          .sort_by_y = layer.is_top_down,
          .order = static_cast<std::int32_t>(&object - layer.objects.data()),
          .pivot = pair_of(0.5 - tile_centre_ / tile_size_),
          .pixels_per_unit = context.settings.pixels_per_unit,
          .size = pair_of(tile_size_),
          .color_key = tile_->image.transparent};
}

AnimatedTile PlacedObject::animation() const {
  if (!tile_ || tile_->own == nullptr) return {};
  std::vector<SpriteFrame> frames;
  for (const auto [id, milliseconds] : tile_->own->frames) {
    if (!context.map.has_tile(tile_->set.first + id)) continue;
    const MapTile shown(context.map, tile_->set.first + id);
    frames.push_back({shown.image.name, shown.sprite_region(), milliseconds});
  }
  return {frames};
}

bool PlacedObject::has_tile_shapes() const {
  return tile_ && tile_->own != nullptr && !tile_->own->shapes.empty();
}

std::vector<std::pair<Outline, std::vector<Property>>> PlacedObject::pieces() const {
  std::vector<std::pair<Outline, std::vector<Property>>> found;
  if (tile_ && has_tile_shapes()) {
    found = tile_->shapes(tile_size_, context.types);
    const std::uint32_t flips = object.tile & (tiles::kFlipX | tiles::kFlipY);
    for (auto& [outline, settings] : found)
      outline.transform(tiles::place(flips, false, {}, {}).axes, tile_centre_);
  } else {
    const glm::dvec2 shift = tile_ ? tile_centre_ - tiles::vec(object.size) / 2.0 : -anchor_;
    for (Outline& outline : outlines_of(object, axes_)) {
      outline.transform(glm::dmat2(1), shift);
      found.emplace_back(std::move(outline), std::vector<Property>());
    }
  }
  for (auto& [outline, settings] : found) {
    for (glm::dvec2& point : outline.points) point = to_units(point, context.settings);
  }
  return found;
}

std::uint64_t PlacedObject::digest() const {
  Digest digest;
  digest.add(transform(), object.name, object.kind, object.shape, object.size, object.is_visible,
             object.text, object.text_color, object.text_size, object.is_bold);
  digest.add(layer.is_visible, layer.is_top_down, layer.color, layer.parallax,
             context.map.parallax_origin, context.draw_layer(layer),
             context.settings.pixels_per_unit, context.settings.depth);
  for (const tiled::Point& point : object.points) digest.add(point);
  for (const tiled::Property& each : object.properties) digest.add(each.name, each.value);
  if (!tile_) return digest.value();
  const Sprite shown = sprite();
  digest.add(shown.image, shown.region, shown.pixelated, shown.flip_x, shown.flip_y, shown.pivot,
             shown.color_key);
  for (const SpriteFrame& frame : animation().frames)
    digest.add(frame.image, frame.region, frame.milliseconds);
  for (const auto& [outline, settings] : pieces()) {
    for (const glm::dvec2 point : outline.points) digest.add(point);
    for (const Property& each : settings) digest.add(each.name, each.value);
  }
  return digest.value();
}
