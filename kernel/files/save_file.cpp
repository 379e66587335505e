#include "kernel/files/save_file.hpp"

#include <algorithm>
#include <chrono>
#include <climits>
#include <filesystem>
#include <fstream>
#include <utility>
#include <vector>

#include "kernel/files/packed_file.hpp"

namespace holm::kernel {
namespace {

constexpr Signature kSaveSignature{"HOLMSAVE", 2, "save"};

// A message holds at most 2 GiB, so the fields that grow with the world follow it, in this order.
std::vector<std::string*> large_fields_of(v1::Save& save) {
  v1::Snapshot& world = *save.mutable_world();
  std::vector<std::string*> fields{world.mutable_heap(), world.mutable_free()};
  for (auto& table : *world.mutable_tables()) {
    fields.push_back(table.mutable_entities());
    for (std::string& column : *table.mutable_columns()) fields.push_back(&column);
  }
  for (auto& backlog : *world.mutable_backlogs()) fields.push_back(backlog.mutable_values());
  for (auto& cursor : *world.mutable_cursors()) fields.push_back(cursor.mutable_entities());
  for (auto& state : *save.mutable_states()) fields.push_back(state.mutable_state());
  return fields;
}

std::uint64_t read_size(PackedReader& file) {
  std::uint64_t size = 0;
  file.read(sizeof size).copy(reinterpret_cast<char*>(&size), sizeof size);
  return size;
}

v1::Save read_start(PackedReader& file) {
  v1::Save save;
  file.read(file.version() == 1 ? file.left() : read_size(file), save);
  return save;
}

absl::StatusOr<v1::Save> read_whole(PackedReader file, const std::string& path) {
  v1::Save save = read_start(file);
  if (file.version() != 1 && save.has_world()) {
    for (std::string* field : large_fields_of(save)) *field = file.read(read_size(file));
  }
  if (absl::Status status = file.finish(); !status.ok()) return status;
  if (!save.has_world()) return absl::DataLossError("cannot load " + path + ": it is damaged");
  return save;
}

// A path that is not UTF-8 could not be asked for.
bool is_listed(const std::filesystem::path& path) {
  if (!google::protobuf::internal::IsStructurallyValidUTF8(path.filename().native())) return false;
  if (path.extension() == ".save") return true;
  std::string start(kSaveSignature.magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kSaveSignature.magic && path.extension() != ".part";
}

}  // namespace

absl::Status write_save(const std::string& path, v1::Save save) {
  std::vector<std::string> parts(1);
  for (std::string* field : large_fields_of(save)) parts.push_back(std::exchange(*field, {}));
  if (save.ByteSizeLong() > INT_MAX)
    return absl::ResourceExhaustedError("cannot write " + path + ": too many posts are waiting");
  parts.front() = save.SerializeAsString();

  std::vector<std::uint64_t> sizes;
  std::ranges::transform(parts, std::back_inserter(sizes), &std::string::size);
  std::vector<std::string_view> pieces;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    pieces.emplace_back(reinterpret_cast<const char*>(&sizes[i]), sizeof sizes[i]);
    pieces.emplace_back(parts[i]);
  }
  return write_packed(path, kSaveSignature, pieces);
}

absl::StatusOr<v1::Save> read_save(const std::string& path) {
  return read_whole(PackedReader(path, kSaveSignature), path);
}

absl::StatusOr<v1::Save> read_save(const std::string& path, const std::string& bytes) {
  return read_whole(PackedReader(path, bytes, kSaveSignature), path);
}

std::vector<SaveSummary> list_saves(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->is_regular_file(error) && is_listed(entry->path()))
      files.emplace_back(entry->last_write_time(error), entry->path());
  }
  std::ranges::sort(files, std::greater());
  files.resize(std::min(files.size(), kMostListedSaves));

  std::vector<SaveSummary> summaries;
  for (const auto& [time, path] : files) {
    PackedReader file(path, kSaveSignature);
    const v1::Save save = read_start(file);
    summaries.push_back(
        {path.filename(),
         std::chrono::system_clock::to_time_t(fs::file_time_type::clock::to_sys(time)),
         save.label(), save.tick(), file.status()});
  }
  return summaries;
}

}  // namespace holm::kernel
