#include "kernel/files/settings_file.hpp"

#include <algorithm>
#include <filesystem>

#include "kernel/files/packed_file.hpp"

namespace holm::kernel {
namespace {

constexpr Signature kSettingsSignature{"HOLMSETT", 1, "file of settings"};

}  // namespace

absl::StatusOr<v1::Settings> read_settings(const std::string& path) {
  v1::Settings settings;
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return settings;
  PackedReader file(path, kSettingsSignature);
  file.read(file.left(), settings);
  if (absl::Status status = file.finish(); !status.ok()) return status;
  return settings;
}

absl::Status update_settings(const std::string& path, v1::Settings changed) {
  const v1::Settings stored = read_settings(path).value_or(v1::Settings());
  for (const v1::Type& value : stored.values()) {
    if (std::ranges::count(changed.values(), value.name(), &v1::Type::name) == 0)
      *changed.add_values() = value;
  }
  const std::string message = changed.SerializeAsString();
  const std::string_view content = message;
  return write_packed(path, kSettingsSignature, {&content, 1});
}

}  // namespace holm::kernel
