#include "models/loaded_model.hpp"

namespace {

/// Never 0, and a multiple of what any device wants of an offset.
template <class Element>
VkDeviceSize room_for(const std::vector<Element>& list) {
  constexpr VkDeviceSize kAlignment = 256;
  return (std::span(list).size_bytes() / kAlignment + 1) * kAlignment;
}

}  // namespace

LoadedModel::LoadedModel(gpu::CommandContext& context, const Model& model)
    : buffer(context.device,
             room_for(model.vertices) + room_for(model.indices) + room_for(model.bindings) +
                 room_for(model.morph_offsets),
             gpu::Buffer::Location::kDevice),
      sphere(model.sphere),
      level_errors(model.level_errors),
      parts(model.parts),
      maps(parts.size()),
      joints(model.joints) {
  VkDeviceSize end = 0;
  const auto append = [&](const auto& list) {
    if (!list.empty()) context.upload(std::as_bytes(std::span(list)), buffer, end);
    return std::exchange(end, end + room_for(list));
  };
  append(model.vertices);
  indices_offset = append(model.indices);
  bindings_offset = append(model.bindings);
  morph_offsets = {buffer.handle(), append(model.morph_offsets), VK_WHOLE_SIZE};
  gpu::barrier(context);
}
