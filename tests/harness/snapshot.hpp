// Typed values out of a Snapshot. A test names the C++ struct that it expects; a type of another
// size throws std::invalid_argument.
#pragma once

#include <cstddef>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "holm/layout/entity.hpp"
#include "holm/layout/handle.hpp"
#include "holm/v1/snapshot.pb.h"

namespace holm::harness {

/// The bytes of the component "package.Name", for each entity that has it.
std::map<layout::EntityId, std::string_view> component_bytes(const v1::Snapshot& snapshot,
                                                             std::string_view type);

/// Throws std::out_of_range if the snapshot lacks the resource.
std::string_view resource_bytes(const v1::Snapshot& snapshot, std::string_view type);

/// The entities that have the component or tag, in order of id.
std::vector<layout::EntityId> entities_with(const v1::Snapshot& snapshot, std::string_view type);

/// The bytes behind a string or list field, which a test's struct holds as a layout::Handle.
std::string text(const v1::Snapshot& snapshot, layout::Handle handle);

void copy_exactly(std::string_view bytes, void* to, std::size_t size);

template <class T>
std::map<layout::EntityId, T> components(const v1::Snapshot& snapshot, std::string_view type) {
  std::map<layout::EntityId, T> result;
  for (const auto& [entity, bytes] : component_bytes(snapshot, type)) {
    copy_exactly(bytes, &result[entity], sizeof(T));
  }
  return result;
}

/// In order of entity id.
template <class T>
std::vector<T> values(const v1::Snapshot& snapshot, std::string_view type) {
  std::vector<T> result;
  for (const auto& [entity, bytes] : component_bytes(snapshot, type)) {
    copy_exactly(bytes, &result.emplace_back(), sizeof(T));
  }
  return result;
}

template <class T>
T resource(const v1::Snapshot& snapshot, std::string_view type) {
  T result{};
  copy_exactly(resource_bytes(snapshot, type), &result, sizeof(T));
  return result;
}

template <class T>
std::vector<T> list(const v1::Snapshot& snapshot, layout::Handle handle) {
  std::vector<T> result(handle.size / sizeof(T));
  copy_exactly(text(snapshot, handle), result.data(), result.size() * sizeof(T));
  return result;
}

}  // namespace holm::harness
