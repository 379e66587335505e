#include "scene_extractor.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <transform/pose.hpp>
#include <unordered_map>

#include "batcher.hpp"

namespace {

using deps::transform::Global;

constexpr std::uint32_t kNoIndex = ~0U;

std::uint8_t flags_of(const Transform& transform, const Mesh& mesh, const Material& material) {
  const bool is_mirrored = transform.scale[0] * transform.scale[1] * transform.scale[2] < 0;
  return (mesh.casts_shadow ? Batch::kCastsShadow : 0) | (material.unlit ? Batch::kUnlit : 0) |
         (material.color[3] < 1 ? Batch::kBlended : 0) | (is_mirrored ? Batch::kMirrored : 0);
}

// The loop over the meshes waits for memory, and reads more columns than the hardware prefetches.
template <class Row>
void prefetch(const Row* column, std::size_t row) {
  constexpr std::size_t kAhead = 1024;
  constexpr std::size_t kLine = 64;
  for (std::size_t offset = 0; offset < sizeof(Row); offset += kLine) {
    __builtin_prefetch(reinterpret_cast<const char*>(column + row) + kAhead + offset);
  }
}

std::uint32_t position_in(const std::vector<std::uint32_t>& table, holm::Entity entity) {
  return entity.index() < table.size() ? table[entity.index()] : kNoIndex;
}

void set_position(std::vector<std::uint32_t>& table, holm::Entity entity, std::size_t position) {
  if (entity.index() >= table.size()) table.resize(entity.index() + 4096, kNoIndex);
  table[entity.index()] = position;
}

}  // namespace

Scene SceneExtractor::extract(const SceneInputs& inputs, float fraction) {
  const auto begun = std::chrono::steady_clock::now();
  const std::uint64_t tick = inputs.ctx.tick();
  if (last_.tick != tick) std::swap(last_, earlier_);
  last_.tick = tick;

  Scene scene{.environment = inputs.environment};
  if (earlier_.tick && *earlier_.tick < tick) {
    // A frame may have had several ticks, and the picture is within the last of them.
    const auto ticks = static_cast<float>(tick - *earlier_.tick);
    scene.blend = (ticks - 1 + fraction) / ticks;
    scene.teleport_distance = options_.longest_glide * ticks;
    scene.earlier_meshes = earlier_.meshes;
  }
  extract_meshes(inputs, scene);
  extract_others(inputs, scene);
  const std::chrono::duration<float, std::milli> spent = std::chrono::steady_clock::now() - begun;
  scene.extract_ms = spent.count();
  return scene;
}

std::shared_ptr<InstanceBuffer> SceneExtractor::idle_buffer(std::size_t count) {
  const std::size_t size = std::max<std::size_t>(count, 256);
  std::erase_if(buffers_, [&](const auto& buffer) {
    return buffer.use_count() == 1 && (buffer->capacity() < size || buffer->capacity() > 8 * size);
  });
  for (const auto& buffer : buffers_) {
    if (buffer.use_count() > 1 || buffer->capacity() < size) continue;
    std::atomic_thread_fence(std::memory_order_acquire);
    return buffer;
  }
  return buffers_.emplace_back(std::make_shared<InstanceBuffer>(device_, size + size / 4));
}

void SceneExtractor::extract_meshes(const SceneInputs& inputs, Scene& scene) {
  const std::size_t wanted = inputs.meshes.count();
  if (wanted > kMaxMeshes && !std::exchange(has_reported_limit_, true)) {
    std::printf("only %u of the %zu meshes are drawn; hide some\n", kMaxMeshes, wanted);
  }
  last_.meshes = {};
  const std::shared_ptr<InstanceBuffer> buffer =
      idle_buffer(std::min<std::size_t>(wanted, kMaxMeshes));
  Instance* const instances = buffer->data();
  Batcher batcher(scene.batches);
  std::uint32_t count = 0;

  inputs.meshes.each_chunk([&](std::span<const holm::Entity> entities,
                               std::span<const Transform> transforms,
                               std::span<const Global> globals, std::span<const Mesh> meshes,
                               std::span<const Material> materials) {
    const Material default_material;
    // All in a chunk have the same components.
    const bool snaps = inputs.snapped.contains(entities[0]);
    const std::size_t rows = std::min<std::size_t>(entities.size(), kMaxMeshes - count);
    for (std::size_t row = 0; row < rows; ++row) {
      prefetch(instances, count + row);
      prefetch(transforms.data(), row);
      prefetch(meshes.data(), row);
      if (!materials.empty()) prefetch(materials.data(), row);
      const holm::Entity entity = entities[row];
      const Transform transform =
          transform::placed(transforms[row], globals.empty() ? nullptr : &globals[row]);
      const Material& material = materials.empty() ? default_material : materials[row];
      const std::uint32_t batch =
          batcher.find(meshes[row], material.texture, flags_of(transform, meshes[row], material));
      ++scene.batches[batch].count;
      instances[count + row] = {transform,
                                material.color,
                                material.metallic,
                                material.roughness,
                                material.emission,
                                material.tiling,
                                batch,
                                entity.index() + entity.generation() * 0x9E3779B1U,
                                snaps ? kNoIndex : position_in(earlier_.mesh_positions, entity)};
      set_position(last_.mesh_positions, entity, count + row);
    }
    count += rows;
  });
  scene.meshes = last_.meshes = {buffer, count};
}

template <class Component, class Keep>
void SceneExtractor::extract_each(const SceneInputs& inputs, Drawn<const Component> query,
                                  Keep keep) {
  query.each([&](holm::Entity entity, const Transform& own, const Global* global,
                 const Component& component) {
    const Transform transform = transform::placed(own, global);
    const std::uint32_t before = position_in(earlier_.other_positions, entity);
    const bool interpolates = before < earlier_.others.size() &&
                              earlier_.others[before].first == entity &&
                              !inputs.snapped.contains(entity);
    set_position(last_.other_positions, entity, last_.others.size());
    last_.others.emplace_back(entity, transform);
    keep(Interpolated<Component>{interpolates ? earlier_.others[before].second : transform,
                                 transform, component});
  });
}

void SceneExtractor::extract_others(const SceneInputs& inputs, Scene& scene) {
  last_.others.clear();
  std::unordered_map<std::string_view, std::uint32_t> strings;
  const auto move_out = [&](holm::String& text) {
    const auto [known, is_new] = strings.try_emplace(text.view(), scene.strings.size());
    if (is_new) scene.strings.push_back(text.str());
    text = {};
    return known->second;
  };

  extract_each<Camera>(inputs, inputs.cameras, [&](const Interpolated<Camera>& each) {
    const Camera& camera = each.component;
    const std::uint32_t player = inputs.joined_as != 0 ? inputs.joined_as : options_.player;
    if (camera.player != 0 && camera.player != player) return;
    if (!scene.camera || camera.priority > scene.camera->component.priority) scene.camera = each;
  });
  extract_each<Sun>(inputs, inputs.suns, [&](const Interpolated<Sun>& each) {
    if (!scene.sun || each.component.intensity > scene.sun->component.intensity) scene.sun = each;
  });
  extract_each<PointLight>(inputs, inputs.lights, [&](const Interpolated<PointLight>& each) {
    scene.lights.push_back(each);
  });
  scene.sprites.reserve(inputs.sprites.count());
  extract_each<Sprite>(inputs, inputs.sprites, [&](Interpolated<Sprite> each) {
    each.string = move_out(each.component.image);
    scene.sprites.push_back(each);
  });
  extract_each<Text>(inputs, inputs.texts, [&](Interpolated<Text> each) {
    each.string = move_out(each.component.text);
    scene.texts.push_back(each);
  });
}
