// From the shared columns to a Scene.
#pragma once

#include <holm/holm.hpp>

#include "scene.hpp"

template <class... Terms>
using Drawn = holm::Query<const Transform, holm::Optional<const deps::transform::Global>,
                          holm::Without<Hidden>, Terms...>;

/// The parameters of a run that extracts a scene.
struct SceneInputs {
  holm::Context& ctx;
  Drawn<const Mesh, holm::Optional<const Material>> meshes;
  Drawn<const Camera> cameras;
  Drawn<const Sun> suns;
  Drawn<const PointLight> lights;
  Drawn<const Sprite> sprites;
  Drawn<const Text> texts;
  holm::Query<holm::With<Snap>> snapped;
  const Environment& environment;
  std::uint32_t joined_as;
};

/// Remembers where entities were in the last tick that it saw. A new process shows one tick
/// without.
class SceneExtractor {
 public:
  static constexpr std::uint32_t kMaxMeshes = 1U << 20U;

  /// The device may be null.
  SceneExtractor(const gpu::Device* device, const Options& options)
      : device_(device), options_(options) {}

  /// With a `fraction` of 1, the picture shows the last tick itself.
  Scene extract(const SceneInputs& inputs, float fraction);

 private:
  /// What was extracted in one tick. The tables lead from an entity's index to its position in the
  /// list beside them, and are never cleared, so what they lead to may be another entity's.
  struct TickRecord {
    std::optional<std::uint64_t> tick;
    Instances meshes;
    std::vector<std::uint32_t> mesh_positions;
    std::vector<std::pair<holm::Entity, Transform>> others;
    std::vector<std::uint32_t> other_positions;
  };

  std::shared_ptr<InstanceBuffer> idle_buffer(std::size_t count);
  void extract_meshes(const SceneInputs& inputs, Scene& scene);
  void extract_others(const SceneInputs& inputs, Scene& scene);
  template <class Component, class Keep>
  void extract_each(const SceneInputs& inputs, Drawn<const Component> query, Keep keep);

  const gpu::Device* device_;
  const Options& options_;
  std::vector<std::shared_ptr<InstanceBuffer>> buffers_;
  TickRecord last_;
  TickRecord earlier_;
  bool has_reported_limit_ = false;
};
