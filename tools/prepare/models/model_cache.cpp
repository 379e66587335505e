#include "tools/prepare/models/model_cache.hpp"

#include <holm/polling/file_stamp.hpp>

#include "holm/v1/game.pb.h"
#include "libs/content/layout.hpp"
#include "tools/os/digest.hpp"

namespace holm::tools {
namespace {

std::string stamp_text(const fs::path& path) {
  return polling::FileStamp::of(path).value_or(polling::FileStamp()).text();
}

// It begins with a checksum, since another process may read it while it is being written.
// Each of a model's entities has at most one id.
std::string stored_form(const CompiledScene& scene) {
  v1::SceneSpec stored;
  *stored.mutable_scene() = scene.snapshot;
  for (std::uint32_t i = 0; i < scene.size; ++i) stored.add_entities();
  for (const auto& [name, index] : scene.names) stored.set_entities(static_cast<int>(index), name);
  const std::string bytes = stored.SerializeAsString();
  return Digest().add(bytes).hex() + bytes;
}

std::optional<CompiledScene> restored(const std::string& bytes) {
  const std::string body = bytes.substr(std::min(Digest::kDigits, bytes.size()));
  v1::SceneSpec stored;
  if (!bytes.starts_with(Digest().add(body).hex()) || !stored.ParseFromString(body))
    return std::nullopt;
  CompiledScene scene{std::move(*stored.mutable_scene())};
  for (const std::string& name : stored.entities()) {
    if (!name.empty()) scene.names[name] = scene.size;
    scene.name_bytes += name.size();
    ++scene.size;
  }
  return scene;
}

}  // namespace

ModelCache::ModelCache(const fs::path& game, const std::string& context)
    : folder_(game / "build/models"), context_(context + stamp_text("/proc/self/exe")) {}

ModelScene ModelCache::compile(const ModelSource& source, std::span<const v1::Type> types,
                               const TypeNames& names) {
  const std::string key =
      Digest().add(context_).add(source.name).add(stamp_text(source.path)).hex();
  const fs::path& file = *used_.insert(folder_ / key).first;
  if (auto scene = restored(read_file(file).value_or(""))) return {std::move(scene)};
  ModelScene compiled = compile_model(source, types, names);
  if (compiled.scene && compiled.warnings.empty()) write_file(file, stored_form(*compiled.scene));
  return compiled;
}

void ModelCache::remove_unused() const {
  for (const fs::path& file : content::files_under(folder_)) {
    if (std::error_code ignored; !used_.contains(file)) fs::remove(file, ignored);
  }
}

}  // namespace holm::tools
