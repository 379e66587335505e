#include "kernel/files/save_file.hpp"

#include <algorithm>
#include <climits>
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
  PackedReader file(path, kSaveSignature);
  v1::Save save;
  const bool is_one_message = file.version() == 1;
  file.read(is_one_message ? file.left() : read_size(file), save);
  if (!is_one_message && save.has_world()) {
    for (std::string* field : large_fields_of(save)) *field = file.read(read_size(file));
  }
  if (absl::Status status = file.finish(); !status.ok()) return status;
  if (!save.has_world()) return absl::DataLossError("cannot load " + path + ": it is damaged");
  return save;
}

}  // namespace holm::kernel
