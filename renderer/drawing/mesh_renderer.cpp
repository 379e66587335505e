#include "drawing/mesh_renderer.hpp"

namespace {

// These two are as in shaders/cull.comp.
struct BatchCounts {
  glm::vec4 sphere;
  std::uint32_t first;
  std::uint32_t casts_shadow;
  std::uint32_t visible = 0;
  std::uint32_t shadow_casters = 0;
};
constexpr std::size_t kDrawInstanceSize = 80;

using DrawCommand = VkDrawIndexedIndirectCommand;

VkDescriptorBufferInfo on_device(gpu::CommandContext& context, const Instances& instances) {
  if (const auto& mapped = instances.buffer->mapped()) return {mapped->handle(), 0, VK_WHOLE_SIZE};
  const gpu::CommandContext::Slice slice =
      context.stage(std::as_bytes(instances.buffer->plain().first(instances.count)));
  return {slice.buffer, slice.offset, slice.size};
}

}  // namespace

void MeshRenderer::reserve(std::optional<gpu::Buffer>& buffer, std::size_t size) const {
  if (buffer && buffer->size() >= size) return;
  buffer.emplace(context_.device, size + size / 2, gpu::Buffer::Location::kDevice);
}

void MeshRenderer::add_calls(const Batch& batch, std::uint32_t index, std::uint32_t first,
                             const LoadedModel& model, AssetCache& cache) {
  const gpu::Image& texture = cache.texture(context_, batch.texture);
  const gpu::Image& white = cache.texture(context_, "");
  for (const Part& part : model.parts) {
    DrawCall call{&model, &part, index, first, batch.flags};
    call.variant = {.is_masked = part.surface.cutoff > 0,
                    .is_blended = part.is_blended || (batch.flags & Batch::kBlended) != 0,
                    .is_unlit = part.is_unlit || (batch.flags & Batch::kUnlit) != 0};
    for (int role = 0; role < Part::kRoles; ++role) {
      const bool is_replaced = role == Part::kColor && !batch.texture.empty();
      const gpu::Image* image = is_replaced ? &texture : model.image(part, role);
      if (image != nullptr) call.variant.maps = role == Part::kColor ? 1 : 2;
      call.maps.push_back(gpu::Descriptor::sampled(gpu::kFirstMap + role,
                                                   image != nullptr ? *image : white,
                                                   pipelines_.sampler(part.maps[role].sampling)));
    }
    calls_.push_back(std::move(call));
  }
}

void MeshRenderer::cull(const Scene& scene, const FrameUniforms& uniforms,
                        const gpu::Descriptor& frame, AssetCache& cache) {
  calls_.clear();
  batch_counts_ = {};
  if (scene.meshes.count == 0) return;
  std::vector<BatchCounts> batch_counts;
  std::uint32_t first = 0;
  for (const Batch& batch : scene.batches) {
    const LoadedModel& model = batch.model.empty() ? cache.shape(context_, batch.shape)
                                                   : cache.model(context_, batch.model);
    add_calls(batch, batch_counts.size(), first, model, cache);
    batch_counts.push_back(
        {model.sphere, first, uniforms.has_shadows() && (batch.flags & Batch::kCastsShadow) != 0});
    first += batch.count;
  }
  std::ranges::stable_sort(calls_, {}, &DrawCall::variant);

  std::vector<DrawCommand> commands;
  std::vector<VkBufferCopy> copies;
  for (const DrawCall& call : calls_) {
    for (const std::size_t count :
         {offsetof(BatchCounts, visible), offsetof(BatchCounts, shadow_casters)}) {
      copies.push_back(
          {call.batch * sizeof(BatchCounts) + count,
           commands.size() * sizeof(DrawCommand) + offsetof(DrawCommand, instanceCount), 4});
      commands.push_back(
          {.indexCount = call.part->index_count, .firstIndex = call.part->first_index});
    }
  }
  reserve(batches_, std::span(batch_counts).size_bytes());
  reserve(commands_, std::span(commands).size_bytes());
  reserve(visible_, first * kDrawInstanceSize);
  reserve(shadow_casters_, (uniforms.has_shadows() ? first : 1) * kDrawInstanceSize);
  context_.upload(std::as_bytes(std::span(batch_counts)), *batches_);
  context_.upload(std::as_bytes(std::span(commands)), *commands_);
  gpu::barrier(context_);

  const VkDescriptorBufferInfo now = on_device(context_, scene.meshes);
  const VkDescriptorBufferInfo earlier =
      uniforms.earlier_instances > 0 ? on_device(context_, scene.earlier_meshes) : now;
  using gpu::Descriptor;
  pipelines_.use_culling(context_);
  pipelines_.bind(context_, VK_PIPELINE_BIND_POINT_COMPUTE,
                  std::array{frame, Descriptor{gpu::kInstances, now},
                             Descriptor{gpu::kEarlierInstances, earlier},
                             Descriptor::whole(gpu::kBatches, *batches_),
                             Descriptor::whole(gpu::kVisible, *visible_),
                             Descriptor::whole(gpu::kShadowCasters, *shadow_casters_)});
  vkCmdDispatch(context_, (first + 63) / 64, 1, 1);
  gpu::barrier(context_);

  vkCmdCopyBuffer(context_, batches_->handle(), commands_->handle(), copies.size(), copies.data());
  batch_counts_ = context_.scratch(std::span(batch_counts).size_bytes());
  const VkBufferCopy readback{0, batch_counts_.offset, batch_counts_.size};
  vkCmdCopyBuffer(context_, batches_->handle(), batch_counts_.buffer, 1, &readback);
  gpu::barrier(context_);
}

std::uint32_t MeshRenderer::draw(Pass pass, std::span<const gpu::Descriptor> common) {
  const bool is_shadow = pass == Pass::kShadow;
  std::uint32_t draw_calls = 0;
  for (std::size_t i = 0; i < calls_.size(); ++i) {
    const DrawCall& call = calls_[i];
    if (call.variant.is_blended != (pass == Pass::kBlended)) continue;
    if (is_shadow && (call.flags & Batch::kCastsShadow) == 0) continue;
    const gpu::Variant shadow{.program = gpu::Variant::Program::kShadow,
                              .is_masked = call.variant.is_masked};
    pipelines_.use(context_, is_shadow ? shadow : call.variant);
    std::vector<gpu::Descriptor> descriptors = call.maps;
    descriptors.insert(descriptors.begin(), common.begin(), common.end());
    pipelines_.bind(context_, VK_PIPELINE_BIND_POINT_GRAPHICS, descriptors);
    pipelines_.push(context_, std::as_bytes(std::span(&call.part->surface, 1)));

    // The shadow map is not flipped, so triangles have the opposite winding in it.
    const bool is_clockwise = ((call.flags & Batch::kMirrored) != 0) != is_shadow;
    vkCmdSetFrontFace(context_,
                      is_clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdSetCullMode(context_,
                     call.part->is_double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    const std::array buffers{call.model->vertices.handle(),
                             (is_shadow ? shadow_casters_ : visible_)->handle()};
    const std::array<VkDeviceSize, 2> offsets{0, call.first_instance * kDrawInstanceSize};
    vkCmdBindVertexBuffers(context_, 0, 2, buffers.data(), offsets.data());
    vkCmdBindIndexBuffer(context_, call.model->indices.handle(), 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(context_, commands_->handle(),
                             (2 * i + (is_shadow ? 1 : 0)) * sizeof(DrawCommand), 1,
                             sizeof(DrawCommand));
    ++draw_calls;
  }
  return draw_calls;
}

std::uint32_t MeshRenderer::visible() const {
  std::uint32_t total = 0;
  for (const BatchCounts& counts : std::span(static_cast<const BatchCounts*>(batch_counts_.data),
                                             batch_counts_.size / sizeof(BatchCounts))) {
    total += counts.visible;
  }
  return total;
}
