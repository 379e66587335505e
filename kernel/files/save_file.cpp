#include "kernel/files/save_file.hpp"

#include "kernel/files/packed_file.hpp"

namespace holm::kernel {
namespace {

constexpr Signature kSaveSignature{"HOLMSAVE", 1, "save"};

}  // namespace

absl::Status write_save(const std::string& path, const v1::Save& save) {
  return write_packed(path, kSaveSignature, save);
}

absl::StatusOr<v1::Save> read_save(const std::string& path) {
  v1::Save save;
  if (absl::Status status = read_packed(path, kSaveSignature, save); !status.ok()) return status;
  if (!save.has_world()) return absl::DataLossError("cannot load " + path + ": it is damaged");
  return save;
}

}  // namespace holm::kernel
