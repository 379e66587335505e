#include "libs/gltf/draco_mesh.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>

namespace holm::gltf {
namespace {

/// Draco allocates by the counts at the start of its data, so they are looked at first.
bool has_counts_within(draco::DecoderBuffer data, std::size_t vertices, std::size_t triangles) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&data, &header).ok()) return false;
  // The extension prescribes this version.
  if (header.version_major != 2 || header.version_minor != 2) return false;
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&data, &metadata)) {
    return false;
  }
  const bool is_edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
  std::uint8_t traversal = 0;
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  if (is_edgebreaker && !data.Decode(&traversal)) return false;
  if (!draco::DecodeVarint(&first, &data) || !draco::DecodeVarint(&second, &data)) return false;
  if (!is_edgebreaker) std::swap(first, second);
  return first <= vertices && second <= triangles;
}

}  // namespace

DracoMesh::DracoMesh(Document& document, const Property& extension, std::size_t most_vertices,
                     std::size_t most_triangles)
    : extension_(extension) {
  const Bytes bytes = document.view(extension["bufferView"].whole());
  draco::DecoderBuffer data;
  data.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (!has_counts_within(data, most_vertices, most_triangles)) extension.refuse("is damaged");
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&data);
  if (!decoded.ok()) extension.refuse("is damaged");
  mesh_ = std::move(decoded).value();
  if (vertex_count() > most_vertices) extension.refuse("is damaged");
}

DracoMesh::~DracoMesh() = default;

std::size_t DracoMesh::vertex_count() const { return mesh_->num_points(); }

bool DracoMesh::has(const char* attribute) const {
  return static_cast<bool>(extension_["attributes"][attribute]);
}

std::vector<float> DracoMesh::floats(const char* attribute, const Accessor& accessor) const {
  const draco::PointAttribute* values =
      mesh_->GetAttributeByUniqueId(extension_["attributes"][attribute].whole());
  if (values == nullptr) extension_.refuse("is damaged");
  const std::size_t width = accessor.width();
  std::vector<float> numbers(vertex_count() * width);
  for (std::uint32_t i = 0; i < vertex_count(); ++i) {
    const bool is_mapped = values->is_mapping_identity() || i < values->indices_map_size();
    if (!is_mapped) extension_.refuse("is damaged");
    const draco::AttributeValueIndex at = values->mapped_index(draco::PointIndex(i));
    if (at.value() >= values->size() ||
        !values->ConvertValue(at, static_cast<std::int8_t>(width), &numbers[i * width])) {
      extension_.refuse("is damaged");
    }
  }
  // Draco has normalised the numbers only if its own data says so.
  const float unit = accessor.unit();
  if (unit != 1 && !values->normalized() && draco::IsDataTypeIntegral(values->data_type())) {
    for (float& number : numbers) number = std::max(number / unit, -1.0F);
  }
  return numbers;
}

std::vector<std::uint32_t> DracoMesh::indices() const {
  std::vector<std::uint32_t> all;
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh_->face(face)) all.push_back(corner.value());
  }
  return all;
}

}  // namespace holm::gltf
