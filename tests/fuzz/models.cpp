// glTF files.
#include <unistd.h>

#include <fstream>

#include "libs/gltf/reader.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/libs/gltf_sample.hpp"

namespace holm::fuzz {
namespace {

void read_model(std::string_view input) {
  static const std::string path =
      std::filesystem::temp_directory_path() / ("holm-fuzz-" + std::to_string(::getpid()));
  std::ofstream(path) << input;
  std::string broken;
  try {
    std::vector<std::string> dependencies;
    broken = gltf::broken_invariant(gltf::read(path, gltf::Detail::kEverything, dependencies));
  } catch (const std::runtime_error&) {
    broken.clear();
  }
  std::filesystem::remove(path);
  insist(broken.empty(), broken + " is unsound");
}

Seeds model_seeds() {
  const gltf::Sample plain = gltf::rigged_triangle();
  return {plain.glb(), with_draco(plain).glb(), with_meshopt(plain).glb()};
}

}  // namespace

const Reader kModels{read_model, model_seeds};

}  // namespace holm::fuzz
