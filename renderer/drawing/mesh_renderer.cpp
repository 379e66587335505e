#include "drawing/mesh_renderer.hpp"

namespace {

// These two are as in shaders/cull.comp.
struct Tally {
  glm::vec4 sphere;
  std::uint32_t first;
  std::uint32_t casts_shadow;
  std::uint32_t seen = 0;
  std::uint32_t casting = 0;
};
constexpr std::size_t kPlacedSize = 80;

using DrawCommand = VkDrawIndexedIndirectCommand;

VkDescriptorBufferInfo on_device(gpu::Job& job, const Instances& instances) {
  if (const auto& mapped = instances.buffer->mapped()) return {mapped->handle(), 0, VK_WHOLE_SIZE};
  const gpu::Job::Piece piece =
      job.stage(std::as_bytes(instances.buffer->plain().first(instances.count)));
  return {piece.buffer, piece.offset, piece.size};
}

}  // namespace

void Meshes::reserve(std::optional<gpu::Buffer>& buffer, std::size_t size) const {
  if (buffer && buffer->size() >= size) return;
  buffer.emplace(job_.device, size + size / 2, gpu::Buffer::Home::kDevice);
}

void Meshes::plan(const Batch& batch, std::uint32_t index, std::uint32_t first,
                  const LoadedModel& model, Library& library) {
  const gpu::Image& texture = library.texture(job_, batch.texture);
  const gpu::Image& white = library.texture(job_, "");
  for (const Part& part : model.parts) {
    Call call{&model, &part, index, first, batch.flags};
    call.variant = {.is_masked = part.surface.cutoff > 0,
                    .is_blended = part.is_blended || (batch.flags & Batch::kBlended) != 0,
                    .is_unlit = part.is_unlit || (batch.flags & Batch::kUnlit) != 0};
    for (int role = 0; role < Part::kRoles; ++role) {
      const bool is_replaced = role == Part::kColor && !batch.texture.empty();
      const gpu::Image* image = is_replaced ? &texture : model.image(part, role);
      if (image != nullptr) call.variant.maps = role == Part::kColor ? 1 : 2;
      call.maps.push_back(gpu::Bound::sampled(gpu::kFirstMap + role,
                                              image != nullptr ? *image : white,
                                              pipelines_.sampler(part.maps[role].sampling)));
    }
    calls_.push_back(std::move(call));
  }
}

void Meshes::cull(const Scene& scene, const FrameFacts& facts, const gpu::Bound& frame,
                  Library& library) {
  calls_.clear();
  tallies_ = {};
  if (scene.meshes.count == 0) return;
  std::vector<Tally> tallies;
  std::uint32_t first = 0;
  for (const Batch& batch : scene.batches) {
    const LoadedModel& model =
        batch.model.empty() ? library.shape(job_, batch.shape) : library.model(job_, batch.model);
    plan(batch, tallies.size(), first, model, library);
    tallies.push_back(
        {model.sphere, first, facts.has_shadows() && (batch.flags & Batch::kCastsShadow) != 0});
    first += batch.count;
  }
  std::ranges::stable_sort(calls_, {}, &Call::variant);

  std::vector<DrawCommand> commands;
  std::vector<VkBufferCopy> counts;
  for (const Call& call : calls_) {
    for (const std::size_t count : {offsetof(Tally, seen), offsetof(Tally, casting)}) {
      counts.push_back(
          {call.batch * sizeof(Tally) + count,
           commands.size() * sizeof(DrawCommand) + offsetof(DrawCommand, instanceCount), 4});
      commands.push_back(
          {.indexCount = call.part->index_count, .firstIndex = call.part->first_index});
    }
  }
  reserve(batches_, std::span(tallies).size_bytes());
  reserve(commands_, std::span(commands).size_bytes());
  reserve(seen_, first * kPlacedSize);
  reserve(casting_, (facts.has_shadows() ? first : 1) * kPlacedSize);
  job_.upload(std::as_bytes(std::span(tallies)), *batches_);
  job_.upload(std::as_bytes(std::span(commands)), *commands_);
  gpu::barrier(job_);

  const VkDescriptorBufferInfo now = on_device(job_, scene.meshes);
  const VkDescriptorBufferInfo earlier =
      facts.earlier_instances > 0 ? on_device(job_, scene.earlier_meshes) : now;
  using gpu::Bound;
  pipelines_.use_culling(job_);
  pipelines_.bind(
      job_, VK_PIPELINE_BIND_POINT_COMPUTE,
      std::array{frame, Bound{gpu::kInstances, now}, Bound{gpu::kEarlierInstances, earlier},
                 Bound::whole(gpu::kBatches, *batches_), Bound::whole(gpu::kSeen, *seen_),
                 Bound::whole(gpu::kCasting, *casting_)});
  vkCmdDispatch(job_, (first + 63) / 64, 1, 1);
  gpu::barrier(job_);

  vkCmdCopyBuffer(job_, batches_->handle(), commands_->handle(), counts.size(), counts.data());
  tallies_ = job_.scratch(std::span(tallies).size_bytes());
  const VkBufferCopy back{0, tallies_.offset, tallies_.size};
  vkCmdCopyBuffer(job_, batches_->handle(), tallies_.buffer, 1, &back);
  gpu::barrier(job_);
}

std::uint32_t Meshes::draw(Pass pass, std::span<const gpu::Bound> common) {
  const bool is_shadow = pass == Pass::kShadow;
  std::uint32_t made = 0;
  for (std::size_t i = 0; i < calls_.size(); ++i) {
    const Call& call = calls_[i];
    if (call.variant.is_blended != (pass == Pass::kBlended)) continue;
    if (is_shadow && (call.flags & Batch::kCastsShadow) == 0) continue;
    const gpu::Variant shadow{.program = gpu::Variant::Program::kShadow,
                              .is_masked = call.variant.is_masked};
    pipelines_.use(job_, is_shadow ? shadow : call.variant);
    std::vector<gpu::Bound> bound = call.maps;
    bound.insert(bound.begin(), common.begin(), common.end());
    pipelines_.bind(job_, VK_PIPELINE_BIND_POINT_GRAPHICS, bound);
    pipelines_.push(job_, std::as_bytes(std::span(&call.part->surface, 1)));

    // The sun's picture is not flipped, so the same triangles go round the other way in it.
    const bool is_clockwise = ((call.flags & Batch::kMirrored) != 0) != is_shadow;
    vkCmdSetFrontFace(job_,
                      is_clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdSetCullMode(job_, call.part->is_double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    const std::array buffers{call.model->vertices.handle(),
                             (is_shadow ? casting_ : seen_)->handle()};
    const std::array<VkDeviceSize, 2> offsets{0, call.first_instance * kPlacedSize};
    vkCmdBindVertexBuffers(job_, 0, 2, buffers.data(), offsets.data());
    vkCmdBindIndexBuffer(job_, call.model->indices.handle(), 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(job_, commands_->handle(),
                             (2 * i + (is_shadow ? 1 : 0)) * sizeof(DrawCommand), 1,
                             sizeof(DrawCommand));
    ++made;
  }
  return made;
}

std::uint32_t Meshes::visible() const {
  std::uint32_t seen = 0;
  for (const Tally& tally :
       std::span(static_cast<const Tally*>(tallies_.data), tallies_.size / sizeof(Tally))) {
    seen += tally.seen;
  }
  return seen;
}
