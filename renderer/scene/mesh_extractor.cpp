#include "scene/mesh_extractor.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "scene/batcher.hpp"

using deps::transform::Global;

/// Each optional column is null where it is absent.
struct MeshExtractor::Rows {
  std::span<const holm::Entity> entities;
  const Transform* transforms;
  const Global* globals;
  const Mesh* meshes;
  const Material* materials;
  const Posture* postures;
  const Morphs* morphs;
  const Geometry* geometries;
  const ShaderType* shader;
  const holm::UntypedQuery* parameters;
  bool snaps;

  /// Of its entities and the components that they have. Comparing them with a copy would read twice
  /// as much, and that reading is most of a run in which nothing moves.
  [[nodiscard]] std::uint64_t fingerprint() const {
    auto sum = reinterpret_cast<std::uintptr_t>(shader);
    for (const bool has : {globals != nullptr, materials != nullptr, postures != nullptr,
                           morphs != nullptr, geometries != nullptr, snaps}) {
      sum = 2 * sum + (has ? 1 : 0);
    }
    for (const holm::Entity entity : entities) {
      const std::uint64_t spread = (entity.id() + 1) * 0x9E3779B97F4A7C15U;
      sum += spread * (spread >> 32U);
    }
    return sum;
  }
};

namespace {

template <class Row>
const Row* column_from(std::span<const Row> column, std::size_t first) {
  return column.empty() ? nullptr : &column[first];
}

std::uint8_t flags_of(const Transform& transform, const Mesh& mesh, const Material& material) {
  const bool is_mirrored = transform.scale[0] * transform.scale[1] * transform.scale[2] < 0;
  return (mesh.casts_shadow ? Batch::kCastsShadow : 0) | (material.unlit ? Batch::kUnlit : 0) |
         (material.color[3] < 1 ? Batch::kBlended : 0) | (is_mirrored ? Batch::kMirrored : 0);
}

template <class Element>
std::vector<Element> copy_and_hash(const holm::List<Element>& list, std::size_t& hash) {
  const std::string_view bytes(reinterpret_cast<const char*>(list.data()),
                               list.view().size_bytes());
  hash = hash * 0x9E3779B97F4A7C15U + std::hash<std::string_view>()(bytes);
  return list.to_vector();
}

}  // namespace

void MeshExtractor::add_terms(const ShaderTypes& shaders, holm::SystemOptions& options) {
  std::vector<std::string> types{"renderer.Geometry", "transform.Transform", "transform.Global",
                                 "renderer.Mesh",     "renderer.Material",   "renderer.Posture",
                                 "renderer.Morphs"};
  for (const ShaderType& shader : shaders.materials) types.push_back(shader.name);
  for (const std::string& type : types) {
    options.queries.push_back(
        holm::Terms()
            .add({.type = type, .access = holm::Access::kWith, .filter = holm::Filter::kChanged})
            .with("renderer.Mesh"));
  }
}

std::pair<const MeshBlock*, std::size_t> MeshExtractor::earlier(holm::Entity entity) const {
  if (entity.index() >= positions_.size()) return {};
  const std::size_t slot = positions_[entity.index()] / MeshBlock::kMaxRows;
  const std::size_t row = positions_[entity.index()] % MeshBlock::kMaxRows;
  const MeshBlock* block = slots_[slot].block.get();
  const bool is_there =
      block != nullptr && row < block->entities.size() && block->entities[row] == entity;
  return {is_there ? block : nullptr, row};
}

void MeshExtractor::mark_changes(const SceneInputs& inputs) {
  const std::span changes = inputs.queries.subspan(shaders_.get().query_count());
  if (changes.empty()) return forget();
  changed_geometry_.clear();
  changes[0].each([&](holm::Row row) { changed_geometry_.insert(row.entity()); });
  for (const holm::UntypedQuery& changed : changes) {
    changed.each([&](holm::Row row) {
      const std::uint32_t index = row.entity().index();
      if (index < positions_.size())
        slots_[positions_[index] / MeshBlock::kMaxRows].is_stale = true;
    });
  }
  // A rollback is no change, so what an undone run showed would stay. This puts it right in time.
  if (!slots_.empty()) slots_[++runs_ % slots_.size()].is_stale = true;
}

std::uint32_t MeshExtractor::slot_for(const holm::Entity* first) {
  const auto [known, is_new] = slots_by_address_.try_emplace(first, slots_.size());
  if (is_new && free_slots_.empty()) {
    slots_.emplace_back();
  } else if (is_new) {
    known->second = free_slots_.back();
    free_slots_.pop_back();
  }
  return known->second;
}

std::shared_ptr<const GeometryData> MeshExtractor::geometry_of(holm::Entity entity,
                                                               const Geometry& geometry) const {
  if (const auto [block, row] = earlier(entity); block && !changed_geometry_.contains(entity)) {
    if (auto known = block->batches[block->records[row].batch].geometry) return known;
  }
  auto data = std::make_shared<GeometryData>();
  data->positions = copy_and_hash(geometry.positions, data->hash);
  data->normals = copy_and_hash(geometry.normals, data->hash);
  data->coordinates = copy_and_hash(geometry.coordinates, data->hash);
  data->colors = copy_and_hash(geometry.colors, data->hash);
  data->indices = copy_and_hash(geometry.indices, data->hash);
  return data;
}

std::shared_ptr<const MeshBlock> MeshExtractor::make_block(const Rows& rows, std::uint32_t slot,
                                                           std::uint64_t tick) {
  const std::size_t count = rows.entities.size();
  auto block = std::make_shared<MeshBlock>();
  block->tick = tick;
  block->entities.assign(rows.entities.begin(), rows.entities.end());
  block->records.reserve(count);
  if (rows.postures != nullptr) block->postures.assign(rows.postures, rows.postures + count);

  const Material default_material;
  const std::uint8_t posed = rows.postures != nullptr || rows.morphs != nullptr ? Batch::kPosed : 0;
  Batcher batcher(block->batches, rows.shader);
  std::shared_ptr<const GeometryData> geometry;
  std::vector<std::string> images;
  for (std::size_t row = 0; row < count; ++row) {
    const holm::Entity entity = rows.entities[row];
    const Mesh& mesh = rows.meshes[row];
    const Material& material = rows.materials != nullptr ? rows.materials[row] : default_material;
    const Transform to = transform::placed(rows.transforms[row],
                                           rows.globals != nullptr ? &rows.globals[row] : nullptr);
    const Transform* from = &to;
    if (const auto [before, place] = earlier(entity); before != nullptr && !rows.snaps) {
      from = before->tick == tick ? &before->records[place].from : &before->records[place].to;
      block->has_moved = block->has_moved || from->position != to.position ||
                         from->rotation != to.rotation || from->scale != to.scale;
    }
    if (rows.geometries != nullptr) geometry = geometry_of(entity, rows.geometries[row]);
    if (rows.shader != nullptr) {
      rows.shader->read((*rows.parameters->get(entity))[0], block->parameters, images);
    }
    if (rows.morphs != nullptr) {
      auto& weights = block->morphs.emplace_back();
      for (const Morph& each : rows.morphs[row].weights) {
        weights.emplace_back(each.name, each.weight);
      }
    }
    const std::uint32_t batch =
        batcher.find({mesh.model.empty() ? mesh.shape : Shape::cube,
                      static_cast<std::uint8_t>(flags_of(to, mesh, material) | posed), mesh.model,
                      mesh.node, material.texture, geometry, images});
    block->records.push_back({*from, to, material.color, material.metallic, material.roughness,
                              material.emission, material.tiling, batch});
    if (entity.index() >= positions_.size()) positions_.resize(entity.index() + 4096);
    positions_[entity.index()] = slot * MeshBlock::kMaxRows + row;
  }
  return block;
}

void MeshExtractor::extract(const SceneInputs& inputs, Scene& scene) {
  static bool has_reported = false;
  if (inputs.meshes.count() > kMaxMeshes && !std::exchange(has_reported, true)) {
    std::printf("only %u of the %zu meshes are drawn; hide some\n", kMaxMeshes,
                inputs.meshes.count());
  }
  mark_changes(inputs);
  // They take their slots last, since the blocks there say where entities were.
  std::vector<std::pair<std::uint32_t, std::shared_ptr<const MeshBlock>>> made;
  inputs.meshes.each_chunk(
      [&](std::span<const holm::Entity> entities, std::span<const Transform> transforms,
          std::span<const Global> globals, std::span<const Mesh> meshes,
          std::span<const Material> materials, std::span<const Posture> postures,
          std::span<const Morphs> morphs, std::span<const Geometry> geometries) {
        // All in a chunk have the same components.
        const auto [shader, parameters] = shaders_.get().material_of(entities[0], inputs.queries);
        const bool snaps = inputs.snapped.contains(entities[0]);
        const std::size_t end =
            std::min<std::size_t>(entities.size(), kMaxMeshes - scene.mesh_count);
        scene.mesh_count += end;
        for (std::size_t first = 0; first < end; first += MeshBlock::kMaxRows) {
          const Rows rows{entities.subspan(first, std::min(MeshBlock::kMaxRows, end - first)),
                          &transforms[first],
                          column_from(globals, first),
                          &meshes[first],
                          column_from(materials, first),
                          column_from(postures, first),
                          column_from(morphs, first),
                          column_from(geometries, first),
                          shader,
                          parameters,
                          snaps};
          const std::uint32_t place = slot_for(rows.entities.data());
          Slot& slot = slots_[place];
          slot.is_used = true;
          const std::uint64_t fingerprint = rows.fingerprint();
          if (std::exchange(slot.fingerprint, fingerprint) != fingerprint || slot.is_stale) {
            scene.meshes.push_back(
                made.emplace_back(place, make_block(rows, place, scene.tick)).second);
          } else {
            scene.meshes.push_back(slot.block);
          }
        }
      });
  for (auto& [place, block] : made) {
    slots_[place].block = std::move(block);
    slots_[place].is_stale = false;
  }
  std::erase_if(slots_by_address_, [&](const auto& each) {
    if (std::exchange(slots_[each.second].is_used, false)) return false;
    slots_[each.second] = {};
    free_slots_.push_back(each.second);
    return true;
  });
}
