#include "meshes/mesh_group.hpp"

namespace {

MeshGroup::DrawnPart drawn_part(Frame& frame, const Batch& batch, const MeshGroup& group,
                                std::size_t index) {
  const Part& part = group.model->parts[index];
  const TextureCache::Texture texture = frame.textures.find(batch.texture);
  const gpu::Image& white = *frame.textures.find("").image;
  Surface surface = part.surface;
  if (texture.alpha != Picture::Alpha::kOpaque) surface.premultiplied = 1;
  if (texture.alpha == Picture::Alpha::kCutOut && !part.is_blended) surface.cutoff = 0.5F;
  if (texture.alpha == Picture::Alpha::kTranslucent) surface.opaque = 0;

  MeshGroup::DrawnPart drawn{.part = &part,
                             .is_masked = surface.cutoff > 0,
                             .is_blended = surface.opaque == 0 ||
                                           (batch.flags & Batch::kBlended) != 0 ||
                                           (group.shader != nullptr && group.shader->sets_alpha),
                             .is_unlit = part.is_unlit || (batch.flags & Batch::kUnlit) != 0,
                             .descriptors = frame.game_maps(batch.shader_images)};
  drawn.descriptors.push_back(gpu::Descriptor::of(gpu::kPart, frame.context.stage_one(surface)));
  if (group.is_posed())
    drawn.descriptors.push_back({gpu::kMorphOffsets, group.model->morph_offsets});
  for (int role = 0; role < Part::kRoles; ++role) {
    const bool is_replaced = role == Part::kColor && !batch.texture.empty();
    const gpu::Image* image = is_replaced ? texture.image : group.model->maps[index][role];
    if (image != nullptr) drawn.maps = role == Part::kColor ? 1 : 2;
    gpu::Sampling sampling = part.maps[role].sampling;
    if (is_replaced && batch.texture.starts_with(TextureCache::kCameraPrefix)) {
      sampling = gpu::Sampling::plain(VK_FILTER_LINEAR);
    }
    sampling.blends_levels = frame.quality.has_fine_filters;
    drawn.descriptors.push_back(
        frame.sampled(gpu::kFirstMap + role, image != nullptr ? *image : white, sampling));
  }
  return drawn;
}

}  // namespace

std::uint32_t MeshGroups::find(Frame& frame, ModelCache& models, const Batch& batch) {
  const LoadedModel* model = &models.find(batch);
  const auto key = std::tie(model, batch.flags, batch.texture, batch.shader, batch.shader_images);
  if (const auto known = indices_.find(key); known != indices_.end()) return known->second;
  MeshGroup group{model, batch.shader != nullptr ? frame.shaders.find(*batch.shader) : nullptr,
                  batch.flags};
  for (std::size_t i = 0; i < model->parts.size(); ++i) {
    group.parts.push_back(drawn_part(frame, batch, group, i));
    (group.parts.back().is_blended ? group.has_blended : group.has_opaque) = true;
  }
  groups_.push_back(std::move(group));
  return indices_[key] = groups_.size() - 1;
}
