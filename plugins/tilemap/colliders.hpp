// Colliders, which are made by their fields' names, so that one build serves with physics or
// without.
#pragma once

#include "fields.hpp"
#include "outlines.hpp"

/// Gives a Collider the shape of an outline, which is in units and in its entity's space.
void shape_collider(const holm::Value& collider, const Outline& outline, float depth);

/// The fields of a Collider that the properties set. It reports the faulty ones, and leaves them
/// out.
std::vector<Property> collider_settings(const tiled::Properties& properties,
                                        const ComponentTypes& types);
void apply_settings(const holm::Value& collider, std::span<const Property> settings);

/// Makes the colliders of one layer of tiles.
struct LayerColliders {
  const holm::Type* type;  ///< Without one, there are none.
  const Tilemap& settings;
  const MapInfo& info;
  holm::Entity entity;
  const MapLayer& layer;
  const TileLayer& layout;

  /// Spawns those that the chunk's tiles now need, and despawns those that they no longer do.
  void update(const TileChunk& chunk, ChunkState& state, holm::Commands& commands) const;
};

const TileInfo* find_info(const MapInfo& info, std::uint32_t tile);
