#include "models/model_cache.hpp"

#include "loading/texture.hpp"
#include "models/generated_model.hpp"
#include "models/levels_of_detail.hpp"
#include "models/shapes.hpp"

const LoadedModel& ModelCache::find(const Batch& batch) {
  if (batch.geometry) return generated(*batch.geometry);
  if (!batch.model.empty()) return from_file(batch);
  const auto found = shapes_.find(batch.shape);
  if (found != shapes_.end()) return found->second;
  Model model = make_shape(batch.shape);
  add_levels_of_detail(model);
  return shapes_.try_emplace(batch.shape, context_, model).first->second;
}

const LoadedModel& ModelCache::placeholder() {
  if (placeholder_) return *placeholder_;
  placeholder_image_ = make_texture(context_, Picture::placeholder(), true);
  placeholder_.emplace(context_, make_shape(Shape::cube));
  placeholder_->parts[0].is_unlit = true;
  placeholder_->maps[0][Part::kColor] = placeholder_image_.get();
  return *placeholder_;
}

ModelCache::File& ModelCache::file(const std::string& name) {
  return files_.find(name, [&](SourceFiles& sources) {
    std::vector<std::string> dependencies;
    auto file = sources.load(
        "model", name,
        [&](const auto& path) {
          return std::make_unique<ModelFile>(path, dependencies, halvings_);
        },
        [] { return nullptr; });
    for (const std::string& other : dependencies) {
      sources.add(std::filesystem::path(name).replace_filename(other));
    }
    return File{std::move(file)};
  });
}

const LoadedModel& ModelCache::from_file(const Batch& batch) {
  File& entry = file(batch.model);
  if (!entry.file || entry.broken_nodes.contains(batch.node)) return placeholder();
  try {
    return entry.file->model(context_, batch.node, (batch.flags & Batch::kPosed) != 0);
  } catch (const gpu::DeviceError&) {
    throw;
  } catch (const std::runtime_error& error) {
    entry.broken_nodes.insert(batch.node);
    std::printf("the model \"%s\" cannot be used: %s; a placeholder stands in\n",
                batch.model.c_str(), error.what());
    return placeholder();
  }
}

const LoadedModel& ModelCache::generated(const GeometryData& geometry) {
  const auto [known, is_new] = generated_.try_emplace(geometry.hash);
  Generated& entry = known->second;
  entry.is_used = true;
  try {
    if (is_new)
      entry.model = std::make_unique<LoadedModel>(context_, make_generated_model(geometry));
  } catch (const gpu::DeviceError&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (reported_.size() < 20 && reported_.insert(error.what()).second) {
      std::printf("a Geometry cannot be used: %s; a placeholder stands in\n", error.what());
    }
  }
  return entry.model ? *entry.model : placeholder();
}

void ModelCache::begin_picture() {
  for (auto each = generated_.begin(); each != generated_.end();) {
    each = std::exchange(each->second.is_used, false) ? std::next(each) : generated_.erase(each);
  }
}
