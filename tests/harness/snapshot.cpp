#include "tests/harness/snapshot.hpp"

#include <stdexcept>

namespace holm::harness {

std::map<layout::EntityId, std::string_view> component_bytes(const v1::Snapshot& snapshot,
                                                             std::string_view type) {
  std::map<layout::EntityId, std::string_view> result;
  for (const v1::Snapshot::Table& table : snapshot.tables()) {
    for (int column = 0; column < table.types_size(); ++column) {
      const v1::Type& described = snapshot.types().at(static_cast<int>(table.types(column)));
      if (described.name() != type) continue;
      const std::size_t size = described.shape().size();
      const std::string_view values = table.columns().at(column);
      for (std::size_t row = 0; row < table.entities().size() / sizeof(layout::EntityId); ++row) {
        layout::EntityId entity = 0;
        std::memcpy(&entity, table.entities().data() + (row * sizeof entity), sizeof entity);
        result[entity] = values.substr(row * size, size);
      }
    }
  }
  return result;
}

std::string_view resource_bytes(const v1::Snapshot& snapshot, std::string_view type) {
  for (const v1::Snapshot::Resource& resource : snapshot.resources()) {
    if (snapshot.types().at(static_cast<int>(resource.type())).name() == type) {
      return resource.value();
    }
  }
  throw std::out_of_range("the snapshot has no resource " + std::string(type));
}

std::vector<layout::EntityId> entities_with(const v1::Snapshot& snapshot, std::string_view type) {
  std::vector<layout::EntityId> result;
  for (const auto& [entity, bytes] : component_bytes(snapshot, type)) result.push_back(entity);
  return result;
}

std::string text(const v1::Snapshot& snapshot, layout::Handle handle) {
  if (handle.size == 0) return {};
  return snapshot.heap().substr(layout::offset_of(handle), handle.size);
}

void copy_exactly(std::string_view bytes, void* to, std::size_t size) {
  if (bytes.size() != size) {
    throw std::invalid_argument("the snapshot has " + std::to_string(bytes.size()) +
                                " bytes where the test expects " + std::to_string(size));
  }
  bytes.copy(static_cast<char*>(to), size);
}

}  // namespace holm::harness
