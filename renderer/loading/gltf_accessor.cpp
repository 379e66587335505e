#include "loading/gltf_accessor.hpp"

#include <cstring>
#include <limits>

namespace {

template <class Number>
float number_at(const unsigned char* bytes, bool is_normalised) {
  Number number;
  std::memcpy(&number, bytes, sizeof(number));
  const auto value = static_cast<float>(number);
  if (!is_normalised || std::is_floating_point_v<Number>) return value;
  return std::max(value / static_cast<float>(std::numeric_limits<Number>::max()), -1.0F);
}

using NumberReader = float (*)(const unsigned char*, bool);

NumberReader number_reader(int type) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return number_at<std::int8_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return number_at<std::uint8_t>;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return number_at<std::int16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return number_at<std::uint16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return number_at<std::uint32_t>;
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return number_at<float>;
    default:
      throw std::runtime_error("an accessor has an unknown componentType");
  }
}

struct Elements {
  int view;
  std::size_t offset;
  std::size_t count;
  int type;
  int width;
  bool is_normalised;
};

std::vector<glm::vec4> read_elements(const tinygltf::Model& file, const Elements& wanted) {
  if (wanted.count > 3 * kMaxVertices) throw std::runtime_error("an accessor is too long");
  std::vector<glm::vec4> values(wanted.count, {0, 0, 0, 1});
  if (wanted.view < 0 || wanted.count == 0) return values;
  const NumberReader read = number_reader(wanted.type);
  const std::size_t size = tinygltf::GetComponentSizeInBytes(wanted.type);
  const tinygltf::BufferView& view = gltf_item(file.bufferViews, wanted.view, "buffer view");
  const std::vector<unsigned char>& bytes = gltf_item(file.buffers, view.buffer, "buffer").data;
  const std::size_t stride = view.byteStride != 0 ? view.byteStride : size * wanted.width;
  if (view.byteOffset > bytes.size() || wanted.offset > bytes.size() || stride > bytes.size() ||
      view.byteOffset + wanted.offset + (wanted.count - 1) * stride + size * wanted.width >
          bytes.size()) {
    throw std::runtime_error("an accessor reaches past the end of its buffer");
  }
  const unsigned char* first = bytes.data() + view.byteOffset + wanted.offset;
  for (std::size_t i = 0; i < wanted.count; ++i) {
    for (int k = 0; k < wanted.width; ++k) {
      values[i][k] = read(first + i * stride + k * size, wanted.is_normalised);
    }
  }
  return values;
}

}  // namespace

std::vector<glm::vec4> read_accessor(const tinygltf::Model& file, int index) {
  const tinygltf::Accessor& accessor = gltf_item(file.accessors, index, "accessor");
  Elements wanted{accessor.bufferView,
                  accessor.byteOffset,
                  accessor.count,
                  accessor.componentType,
                  tinygltf::GetNumComponentsInType(accessor.type),
                  accessor.normalized};
  if (wanted.width < 1 || wanted.width > 4)
    throw std::runtime_error("a mesh has a matrix accessor");
  std::vector<glm::vec4> values = read_elements(file, wanted);
  const auto& sparse = accessor.sparse;
  if (!sparse.isSparse) return values;

  wanted.view = sparse.values.bufferView;
  wanted.offset = sparse.values.byteOffset;
  wanted.count = sparse.count;
  const std::vector<glm::vec4> changes = read_elements(file, wanted);
  const std::vector<glm::vec4> indices = read_elements(
      file, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
             wanted.count, sparse.indices.componentType, 1, false});
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const bool is_inside = indices[i].x >= 0 && indices[i].x < values.size();
    if (!is_inside) throw std::runtime_error("a sparse accessor has an index past its end");
    values[static_cast<std::size_t>(indices[i].x)] = changes[i];
  }
  return values;
}
