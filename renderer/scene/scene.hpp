// What a run hands to the render thread. Nothing in it points into the world, so the strings of
// the components that it copies are cleared.
#pragma once

#include <vulkan/vulkan.h>

#include <atomic>
#include <deps/transform.hpp>
#include <memory>
#include <optional>
#include <string>
#include <transform/pose.hpp>
#include <vector>

#include "debug/debug_outlines.hpp"
#include "particles/particle_batch.hpp"
#include "scene/mesh_block.hpp"
#include "scene/tile_copies.hpp"
#include "types.hpp"

using deps::transform::Line;
using deps::transform::Transform;

/// A component, where its entity was in an earlier tick, and where it is.
template <class Component>
struct Interpolated {
  Transform from;
  Transform to;
  Component component;
  std::uint32_t string = 0;  ///< Its image, text or target, among the scene's.
  holm::Entity entity = {};
};

struct DrawnTileLayer {
  Interpolated<TileLayer> placed;
  std::shared_ptr<const TileSetCopy> set;
  std::shared_ptr<const TileGrid> grid;
};

/// A Parallax whose origin is in the world.
struct WorldParallax {
  glm::vec2 factor;
  glm::vec2 origin;
  glm::bvec2 repeat;
};

struct OverlayItem {
  Draw draw;
  std::string image;
  std::string text;
};

/// What Preload lists. The render thread counts how many of them it has loaded, in order.
struct Preloads {
  std::vector<std::string> assets;
  std::atomic<std::uint32_t> done = 0;
};

struct Scene {
  VkExtent2D size{};
  std::uint64_t tick = 0;
  /// How far the picture is through the last tick, and its game time in seconds.
  float fraction = 1;
  double time = 0;
  /// How far the picture is from the earlier tick to the last.
  float blend = 1;
  /// What has moved further than this since the earlier tick is not interpolated.
  float teleport_distance = 0;

  std::vector<std::shared_ptr<const MeshBlock>> meshes;
  std::uint32_t mesh_count = 0;

  Environment environment;
  std::string sky_image;
  /// In the order of drawing: those with a target, and then at least one for the screen.
  std::vector<Interpolated<Camera>> cameras;
  std::optional<Interpolated<Sun>> sun;
  std::vector<Interpolated<PointLight>> point_lights;
  std::vector<Interpolated<SpotLight>> spot_lights;
  std::vector<Interpolated<Sprite>> sprites;
  std::vector<Interpolated<Text>> texts;
  std::vector<DrawnTileLayer> tile_layers;
  bool has_tile_sets = false;
  std::unordered_map<holm::Entity, WorldParallax> parallaxes;
  std::vector<std::string> strings = {""};
  std::vector<ParticleBatch> particles;
  std::vector<Line> lines;
  std::vector<DebugLabel> labels;
  std::vector<ShaderValues> screen_shaders;
  std::vector<OverlayItem> overlay;
  std::shared_ptr<Preloads> preloads;

  float extract_ms = 0;
};

transform::Pose interpolate_pose(const Transform& from, const Transform& to, const Scene& scene);
