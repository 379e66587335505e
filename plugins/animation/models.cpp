#include "models.hpp"

#include "libs/gltf/reader.hpp"

Rig::Rig(const assets::File& file, std::vector<std::string>& dependencies)
    : model(gltf::read(file.path(), gltf::Detail::kNodes, dependencies)),
      clips(file.name(), "clip", model.clips),
      nodes(file.name(), "node", model.nodes) {
  // Exporters also write keys for what stands still.
  const auto travels = [](const gltf::Channel& channel) {
    const std::size_t stride = channel.values.size() / channel.times.size();
    return channel.path == gltf::Channel::Path::kTranslation &&
           !std::equal(channel.values.begin() + std::ptrdiff_t(stride), channel.values.end(),
                       channel.values.begin());
  };
  for (const gltf::Clip& clip : model.clips) {
    for (const gltf::Channel& channel : clip.channels) {
      const bool is_earlier = first_moving_node == gltf::kNone || channel.node < first_moving_node;
      if (is_earlier && travels(channel)) first_moving_node = channel.node;
    }
  }
}

void Rig::evaluate(const Posture* posture, gltf::Pose& pose) const {
  if (posture == nullptr) return pose.evaluate(model, {});
  std::array<gltf::Track, std::tuple_size_v<decltype(Posture::tracks)>> tracks;
  const std::size_t count = std::min<std::size_t>(posture->count, tracks.size());
  for (std::size_t n = 0; n < count; ++n) {
    const auto& track = posture->tracks[n];
    tracks[n] = {track.clip, track.time, track.weight, track.layer, track.mask};
  }
  pose.evaluate(model, std::span(tracks).first(count), posture->root);
}

AssetCache<Rig>& rigs() {
  static AssetCache<Rig> cache;
  return cache;
}

const Rig* rig_of(holm::Entity entity, Meshes meshes, Prefabs prefabs) {
  const std::string_view name = model_of(entity, meshes, prefabs);
  return name.empty() ? nullptr : rigs().find(name);
}

std::string_view model_of(holm::Entity entity, Meshes meshes, Prefabs prefabs) {
  if (const auto* prefab = prefabs.get(entity)) return prefab->file;
  const auto* mesh = meshes.get(entity);
  return mesh == nullptr ? "" : mesh->model.view();
}
