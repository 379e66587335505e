#include "tools/watch/live_scenes.hpp"

#include <holm/polling/file_stamp.hpp>

#include "tools/os/error.hpp"
#include "tools/prepare/scene_library.hpp"

namespace holm::tools {
namespace {

std::string key_of(const ReadyGame& game, const std::vector<SceneFile>& files) {
  Digest key;
  key.add(digest_of_names(game.composition, game.types));
  for (const SceneFile& file : files) {
    key.add(file.name);
    if (file.is_model) {
      key.add(polling::FileStamp::of(file.path).value_or(polling::FileStamp()).text());
    } else {
      key.add_file(file.path);
    }
  }
  if (game.file.world) key.add_file(*game.file.world);
  return key.hex();
}

}  // namespace

std::vector<std::string> LiveScenes::refresh(const ReadyGame& game) {
  const std::vector<SceneFile> files = find_scene_files(game.file, game.composition);
  if (const std::string key = key_of(game, files); std::exchange(key_, key) == key) return {};
  accepted_.clear();
  compiled_.Clear();
  try {
    ErrorList errors;
    std::vector<std::string> warnings =
        compile_scenes(game.file, game.composition, files, game.types, compiled_, errors);
    errors.raise();
    compiled_.mutable_scene();
    return warnings;
  } catch (const Error& error) {
    compiled_.Clear();
    return {std::string("a running game keeps the scenes that it has:\n") + error.what()};
  }
}

void LiveScenes::add_to(v1::GameSpec& spec, int pid) const {
  if (!accepted_.contains(pid)) spec.MergeFrom(compiled_);
}

}  // namespace holm::tools
