// What a run hands to the render thread. Nothing in it points into the world, so the strings of
// the components that it copies are cleared.
#pragma once

#include <deps/transform.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/memory.hpp"
#include "types.hpp"

using deps::transform::Line;
using deps::transform::Transform;

/// One mesh, as shaders/cull.comp reads it.
struct Instance {
  Transform transform;
  Rgba color;
  float metallic, roughness, emission, tiling;
  std::uint32_t batch;
  std::uint32_t key;      ///< Tells its entity from others.
  std::uint32_t earlier;  ///< Its position in the earlier tick's buffer, if the key there agrees.
};
static_assert(sizeof(Instance) == 80);

/// The meshes that one call draws.
struct Batch {
  enum Flag : std::uint8_t { kCastsShadow = 1, kUnlit = 2, kBlended = 4, kMirrored = 8 };

  Shape shape = Shape::cube;
  std::uint8_t flags = 0;
  std::string model;
  std::string texture;
  std::uint32_t count = 0;
};

/// In the device's memory if there is a window. Otherwise a run would have to start the device.
class InstanceBuffer {
 public:
  InstanceBuffer(const gpu::Device* device, std::size_t capacity) : capacity_(capacity) {
    if (device != nullptr) {
      mapped_.emplace(*device, capacity * sizeof(Instance), gpu::Buffer::Location::kHost);
    } else {
      plain_.resize(capacity);
    }
  }

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] Instance* data() {
    return mapped_ ? static_cast<Instance*>(mapped_->data()) : plain_.data();
  }
  /// It has one of these two.
  [[nodiscard]] const std::optional<gpu::Buffer>& mapped() const { return mapped_; }
  [[nodiscard]] std::span<const Instance> plain() const { return plain_; }

 private:
  std::size_t capacity_;
  std::optional<gpu::Buffer> mapped_;
  std::vector<Instance> plain_;
};

struct Instances {
  std::shared_ptr<const InstanceBuffer> buffer;
  std::uint32_t count = 0;
};

/// A component, where its entity was in an earlier tick, and where it is.
template <class Component>
struct Interpolated {
  Transform from;
  Transform to;
  Component component;
  std::uint32_t string = 0;  ///< Its image or text, among the scene's.
};

struct OverlayItem {
  Draw draw;
  std::string image;
  std::string text;
};

struct Scene {
  VkExtent2D size{};
  /// How far the picture is from the earlier tick to the last.
  float blend = 1;
  /// What has moved further than this since the earlier tick is not interpolated.
  float teleport_distance = 0;

  Instances meshes;
  Instances earlier_meshes;
  std::vector<Batch> batches;

  Environment environment;
  std::optional<Interpolated<Camera>> camera;
  std::optional<Interpolated<Sun>> sun;
  std::vector<Interpolated<PointLight>> lights;
  std::vector<Interpolated<Sprite>> sprites;
  std::vector<Interpolated<Text>> texts;
  std::vector<std::string> strings;
  std::vector<Line> lines;
  std::vector<OverlayItem> overlay;

  float extract_ms = 0;
};
