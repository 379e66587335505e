// Saves and crash capsules.
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "kernel/files/capsule_file.hpp"
#include "kernel/files/save_file.hpp"
#include "kernel/swap/declarations.hpp"
#include "kernel/transport/wire.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/fuzz/worlds.hpp"
#include "zstd.h"

namespace holm::fuzz {
namespace {

// The checksum would stop nearly every change, so the input is packed anew. It is also read as it
// is.
template <class Read>
auto read_both_ways(const char* magic, std::string_view input, Read read) {
  static const std::string path =
      std::filesystem::temp_directory_path() / ("holm-fuzz-" + std::to_string(::getpid()));
  const auto read_file = [&](std::string_view frame) {
    std::ofstream(path) << magic << std::string_view("\1\0\0\0", 4) << frame;
    auto result = read(path);
    std::filesystem::remove(path);
    return result;
  };
  read_file(input).IgnoreError();
  static ZSTD_CCtx* const packer = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(input.size()), '\0');
  frame.resize(ZSTD_compress2(packer, frame.data(), frame.size(), input.data(), input.size()));
  return read_file(frame);
}

void read_save(std::string_view input) {
  absl::StatusOr<v1::Save> save = read_both_ways("HOLMSAVE", input, kernel::read_save);
  if (!save.ok()) return;
  absl::StatusOr<ecs::Registry> types = kernel::saved_types(save->world());
  if (!types.ok()) return;
  ecs::World world(*std::move(types));
  if (!ecs::restore(world, kernel::from_wire(save->world())).ok()) return;
  world.clean_up();
  insist_on_soundness(world);
}

Seeds save_seeds() {
  ecs::World world(ecs::sample_registry());
  world.watch("reader", ecs::kLabel, ecs::Topic::kChanged);
  world.watch("reader", ecs::kLabel, ecs::Topic::kRemoved);
  populate(world);
  world.clean_up();
  v1::Save save;
  *save.mutable_world() = kernel::to_wire(ecs::take_snapshot(world));
  return {
      save.SerializeAsString(),
      kernel::read_save(HOLM_SOURCE "/tests/promises/samples/version-1.save")->SerializeAsString()};
}

void read_capsule(std::string_view input) {
  const absl::StatusOr<v1::Capsule> capsule =
      read_both_ways("HOLMCAPS", input, kernel::read_capsule);
  if (!capsule.ok()) return;
  insist(capsule->calls_size() > 0, "a capsule with no call");
  for (const v1::Capsule::File& file : capsule->files()) {
    const std::string place = (std::filesystem::path("/in") / file.path()).lexically_normal();
    insist(place.starts_with("/in/"), "a file outside the capsule's folder: " + file.path());
  }
}

Seeds capsule_seeds() {
  v1::Capsule capsule =
      *kernel::read_capsule(HOLM_SOURCE "/tests/promises/samples/version-1.capsule");
  capsule.clear_files();
  capsule.add_files()->set_path("files/plugin");
  capsule.add_files()->set_path("files/link");
  capsule.mutable_files(1)->set_target("plugin");
  return {capsule.SerializeAsString()};
}

}  // namespace

const Reader kSaves{read_save, save_seeds};
const Reader kCapsules{read_capsule, capsule_seeds};

}  // namespace holm::fuzz
