#include "data/packing.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "holm/data/detail/heap.hpp"
#include "holm/layout/command.hpp"

namespace holm::detail {
namespace {

/// Copies the fields of a value. `find` gives the bytes behind a handle, and `store` a handle for
/// the bytes of a copy.
template <class Find, class Store>
void copy_value(const Shape& shape, const char* from, char* to, const Find& find,
                const Store& store) {
  const auto copy_elements = [&](const char* source, char* target, std::size_t size) {
    const std::size_t step = shape.element->size;
    if (shape.element->kind < Kind::kArray) {
      std::memcpy(target, source, size);
      return;
    }
    for (std::size_t at = 0; at + step <= size; at += step) {
      copy_value(*shape.element, source + at, target + at, find, store);
    }
  };
  if (shape.kind == Kind::kStruct) {
    for (const Field& field : shape.fields) {
      copy_value(*field.shape, from + field.offset, to + field.offset, find, store);
    }
  } else if (shape.kind == Kind::kArray) {
    copy_elements(from, to, shape.size);
  } else if (shape.kind == Kind::kString || shape.kind == Kind::kList) {
    layout::Handle handle;
    std::memcpy(&handle, from, sizeof(handle));
    if (handle.size == 0) {
      handle = {};
    } else if (shape.kind == Kind::kString) {
      handle = store(std::string_view(find(handle), handle.size));
    } else {
      const char* source = find(handle);
      std::string elements(handle.size, '\0');
      copy_elements(source, elements.data(), handle.size);
      handle = store(elements);
    }
    std::memcpy(to, &handle, sizeof(handle));
  } else {
    std::memcpy(to, from, shape.size);
  }
}

const char* resolve_in_process(layout::Handle handle) {
  return reinterpret_cast<const char*>(resolve(handle));
}

layout::Handle store_in_process(std::string_view bytes) {
  const Allocation allocation = allocate(bytes.size());
  std::memcpy(allocation.bytes, bytes.data(), bytes.size());
  return allocation.handle;
}

bool has_handles(const Shape& shape) {
  if (shape.kind == Kind::kArray) return has_handles(*shape.element);
  return shape.kind == Kind::kString || shape.kind == Kind::kList ||
         std::any_of(shape.fields.begin(), shape.fields.end(),
                     [](const Field& field) { return has_handles(*field.shape); });
}

}  // namespace

std::string pack_value(const Shape& shape, const void* value, std::string& heap) {
  std::string data(shape.size, '\0');
  copy_value(shape, static_cast<const char*>(value), data.data(), resolve_in_process,
             [&heap](std::string_view bytes) {
               const std::size_t offset = heap.size();
               heap.append(bytes);
               heap.resize(layout::padded(heap.size()));
               return layout::local_handle(offset, static_cast<std::uint32_t>(bytes.size()));
             });
  return data;
}

void unpack_value(const Shape& shape, std::string_view data, std::string_view heap, void* value) {
  if (data.size() < shape.size) throw std::runtime_error("a value is cut short");
  const auto find = [heap](layout::Handle handle) {
    if (layout::offset_of(handle) + handle.size > heap.size()) {
      throw std::runtime_error("a string or list is cut short");
    }
    return heap.data() + layout::offset_of(handle);
  };
  copy_value(shape, std::to_address(data.begin()), static_cast<char*>(value), find,
             store_in_process);
}

void clone_values(const Shape& shape, const void* from, void* to, std::size_t count) {
  if (!has_handles(shape)) {
    std::memcpy(to, from, count * shape.size);
    return;
  }
  for (std::size_t at = 0; at < count * shape.size; at += shape.size) {
    copy_value(shape, static_cast<const char*>(from) + at, static_cast<char*>(to) + at,
               resolve_in_process, store_in_process);
  }
}

}  // namespace holm::detail
