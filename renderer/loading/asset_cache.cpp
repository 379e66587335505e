#include "loading/asset_cache.hpp"

#include "loading/gltf.hpp"
#include "loading/shapes.hpp"
#include "loading/texture.hpp"

namespace {

Model placeholder_model() {
  Model model = make_shape(Shape::cube);
  model.pictures = {Picture::placeholder()};
  model.parts[0].maps[Part::kColor].picture = 0;
  model.parts[0].is_unlit = true;
  return model;
}

}  // namespace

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
  std::vector<std::string> dependencies;
  const Model model = entry.sources.load(
      "model", name, [&](const auto& path) { return read_gltf(path, dependencies); },
      placeholder_model);
  for (const std::string& other : dependencies) {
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
