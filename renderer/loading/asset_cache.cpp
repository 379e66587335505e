#include "loading/asset_cache.hpp"

#include <bit>

namespace {

bool holds_color(int role) { return role == Part::kColor || role == Part::kEmissive; }

std::unique_ptr<gpu::Image> make_texture(gpu::CommandContext& context, const Picture& picture,
                                         bool is_srgb) {
  const glm::uvec2 size(picture.width, picture.height);
  const auto levels = static_cast<std::uint32_t>(std::bit_width(std::max(size.x, size.y)));
  auto image = std::make_unique<gpu::Image>(
      context.device,
      gpu::Image::Description{{size.x, size.y},
                              is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                              VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                              levels});
  upload_levels(context, picture, is_srgb, *image, levels);
  image->prepare(context, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  return image;
}

glm::vec4 sphere_around(const std::vector<Vertex>& vertices) {
  glm::vec3 low = vertices[0].position;
  glm::vec3 high = low;
  for (const Vertex& vertex : vertices) {
    low = glm::min(low, vertex.position);
    high = glm::max(high, vertex.position);
  }
  glm::vec4 sphere((low + high) / 2.0F, 0);
  for (const Vertex& vertex : vertices) {
    sphere.w = std::max(sphere.w, glm::distance(glm::vec3(sphere), vertex.position));
  }
  return sphere;
}

Model placeholder_model() {
  Model model = make_shape(Shape::cube);
  model.pictures = {Picture::placeholder()};
  model.parts[0].maps[Part::kColor].picture = 0;
  model.parts[0].is_unlit = true;
  return model;
}

}  // namespace

void upload_levels(gpu::CommandContext& context, Picture picture, bool is_srgb, gpu::Image& image,
                   int levels, glm::ivec2 corner) {
  constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  image.prepare(context, kLayout);
  for (int level = 0; level < levels; ++level) {
    if (level > 0) picture = picture.halved(is_srgb);
    const gpu::CommandContext::Slice slice =
        context.stage(std::as_bytes(std::span(picture.pixels)));
    const VkBufferImageCopy copy{
        .bufferOffset = slice.offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, static_cast<std::uint32_t>(level), 0, 1},
        .imageOffset = {corner.x >> level, corner.y >> level, 0},
        .imageExtent = {static_cast<std::uint32_t>(picture.width),
                        static_cast<std::uint32_t>(picture.height), 1}};
    vkCmdCopyBufferToImage(context, slice.buffer, image.handle(), kLayout, 1, &copy);
  }
}

LoadedModel::LoadedModel(gpu::CommandContext& context, const Model& model)
    : vertices(context.device, std::span(model.vertices).size_bytes(),
               gpu::Buffer::Location::kDevice),
      indices(context.device, std::span(model.indices).size_bytes(),
              gpu::Buffer::Location::kDevice),
      sphere(sphere_around(model.vertices)),
      parts(model.parts) {
  context.upload(std::as_bytes(std::span(model.vertices)), vertices);
  context.upload(std::as_bytes(std::span(model.indices)), indices);
  for (const Part& part : parts) {
    for (int role = 0; role < Part::kRoles; ++role) {
      const int picture = part.maps[role].picture;
      if (picture < 0 || image(part, role) != nullptr) continue;
      images[{picture, holds_color(role)}] =
          make_texture(context, model.pictures[picture], holds_color(role));
    }
  }
}

const gpu::Image* LoadedModel::image(const Part& part, int role) const {
  const auto found = images.find({part.maps[role].picture, holds_color(role)});
  return found == images.end() ? nullptr : found->second.get();
}

const LoadedModel& AssetCache::shape(gpu::CommandContext& context, Shape shape) {
  const auto found = shapes_.find(shape);
  if (found != shapes_.end()) return found->second;
  return shapes_.try_emplace(shape, context, make_shape(shape)).first->second;
}

const LoadedModel& AssetCache::model(gpu::CommandContext& context, const std::string& name) {
  using Clock = std::chrono::steady_clock;
  Entry<LoadedModel>& entry = models_[name];
  entry.idle_refreshes = 0;
  if (entry.asset) return *entry.asset;
  const Clock::time_point begun = Clock::now();
  std::vector<std::string> needed;
  const Model model = entry.sources.load(
      "model", name, [&](const auto& path) { return read_gltf(path, needed); }, placeholder_model);
  for (const std::string& other : needed) {
    entry.sources.add(std::filesystem::path(name).replace_filename(other));
  }
  // A file that does not parse cannot say which others it needs, so it is tried now and then.
  const Clock::time_point now = Clock::now();
  entry.retry_at = entry.sources.is_broken() ? now + 50 * (now - begun) : Clock::time_point::max();
  entry.asset = std::make_unique<LoadedModel>(context, model);
  return *entry.asset;
}

const gpu::Image& AssetCache::texture(gpu::CommandContext& context, const std::string& name) {
  Entry<gpu::Image>& entry = textures_[name];
  entry.idle_refreshes = 0;
  if (entry.asset) return *entry.asset;
  const Picture picture =
      name.empty() ? Picture::plain({255, 255, 255, 255})
                   : entry.sources.load("texture", name, Picture::read, Picture::placeholder);
  entry.asset = make_texture(context, picture, true);
  return *entry.asset;
}

template <class Asset>
void AssetCache::refresh(std::map<std::string, Entry<Asset>>& entries) {
  constexpr int kMaxIdle = 240;
  const auto now = std::chrono::steady_clock::now();
  for (auto& [name, entry] : entries) {
    ++entry.idle_refreshes;
    if (now >= entry.retry_at || entry.sources.have_changed()) entry.asset.reset();
  }
  std::erase_if(entries, [](const auto& each) { return each.second.idle_refreshes > kMaxIdle; });
}

void AssetCache::refresh() {
  refresh(models_);
  refresh(textures_);
}
