#include "libs/gltf/document.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "libs/gltf/limits.hpp"

namespace holm::gltf {
namespace {

constexpr std::array<std::string_view, 7> kExtensions = {
    "EXT_meshopt_compression", "KHR_draco_mesh_compression",
    "KHR_lights_punctual",     "KHR_materials_emissive_strength",
    "KHR_materials_unlit",     "KHR_mesh_quantization",
    "KHR_texture_transform"};

constexpr std::size_t kFileHeader = 12;
constexpr std::size_t kChunkHeader = 8;

std::size_t size_of_file(const std::filesystem::path& path, const std::string& what) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw std::runtime_error(what + " is missing");
  return size;
}

std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::size_t word_at(Bytes bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (offset + sizeof(word) > bytes.size()) refuse_invalid("it is cut short");
  std::memcpy(&word, &bytes[offset], sizeof(word));
  return word;
}

}  // namespace

std::string file_of(std::string_view uri) {
  std::string file;
  if (uri.starts_with("data:")) return file;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    // Exporters also write names as they are, such as "100%.png" and "textures\wood.png".
    if (uri[at] == '%' && at + 2 < uri.size() && absl::ascii_isxdigit(uri[at + 1]) &&
        absl::ascii_isxdigit(uri[at + 2])) {
      file += absl::HexStringToBytes({&uri[at + 1], 2});
      at += 2;
    } else {
      file += uri[at];
    }
  }
  std::ranges::replace(file, '\\', '/');
  return file;
}

Document::Document(const std::filesystem::path& path, std::vector<std::string>& dependencies)
    : path_(path) {
  parse(read_json());
  if (!(*this)["asset"]["version"].text().starts_with("2."))
    refuse_invalid("its \"asset\" does not say version 2");
  for (const char* list : {"buffers", "images"}) {
    for (const Property& item : (*this)[list].items()) {
      if (std::string file = file_of(item["uri"].text()); !file.empty())
        dependencies.push_back(std::move(file));
    }
  }
  for (const Property& extension : (*this)["extensionsRequired"].items()) {
    if (std::ranges::count(kExtensions, extension.text()) > 0) continue;
    throw std::runtime_error("it needs the extension " +
                             std::string(extension.text().substr(0, 100)) +
                             ", so export it without");
  }
}

void Document::reserve(std::size_t count, std::size_t size_of_each) {
  if (size_of_each != 0 && count > (kMaxBytes - reserved_) / size_of_each)
    throw std::runtime_error("it takes more than 2 GiB, with all that is decoded from it");
  reserved_ += count * size_of_each;
}

std::vector<unsigned char> Document::read_file(const std::filesystem::path& path,
                                               const std::string& what, std::size_t offset,
                                               std::optional<std::size_t> size) {
  const std::size_t whole = size_of_file(path, what);
  if (offset + size.value_or(0) > whole) refuse_invalid("it is cut short");
  reserve(size.value_or(whole));
  std::vector<unsigned char> bytes(size.value_or(whole));
  if (!std::ifstream(path, std::ios::binary)
           .seekg(static_cast<std::streamoff>(offset))
           .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::runtime_error(what + " cannot be read");
  }
  return bytes;
}

// What a file is goes by its first bytes, and not by its name.
std::vector<unsigned char> Document::read_json() {
  const std::size_t whole = size_of_file(path_, "it");
  constexpr std::size_t kStart = kFileHeader + kChunkHeader;
  const std::vector<unsigned char> header = read_file(path_, "it", 0, std::min(whole, kStart));
  const bool is_binary = as_text(header).starts_with("glTF");
  const std::size_t size = is_binary ? word_at(header, kFileHeader) : whole;
  if (is_binary && word_at(header, 4) != 2) refuse_invalid("it is not of version 2");
  if (is_binary && std::max(word_at(header, 8), size) > whole) refuse_invalid("it is cut short");
  if (size > kMaxJsonBytes) throw std::runtime_error("it has more than 256 MiB of JSON");
  if (is_binary && kStart + size < word_at(header, 8)) second_chunk_ = kStart + size;
  return read_file(path_, "it", is_binary ? kStart : 0, size);
}

std::vector<unsigned char> Document::read_binary_chunk() {
  if (!second_chunk_) return {};
  const std::vector<unsigned char> header = read_file(path_, "it", *second_chunk_, kChunkHeader);
  if (!as_text(header).substr(4).starts_with("BIN")) return {};
  return read_file(path_, "it", *second_chunk_ + kChunkHeader, word_at(header, 0));
}

void Document::parse(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("version https://git-lfs"))
    refuse_invalid("it is a pointer of Git LFS, so run git lfs pull");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    refuse_invalid("it is UTF-16, so save it as UTF-8");
  try {
    json_ = nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) refuse_invalid("it is cut short");
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    refuse_invalid("line " + std::to_string(line) + " of its JSON is malformed, or is not UTF-8");
  } catch (const nlohmann::json::out_of_range&) {
    refuse_invalid("its JSON has a number that is too large");
  }
}

std::vector<unsigned char> Document::read_uri(const Property& uri, const std::string& what) {
  const std::string_view text = uri.text();
  if (!text.starts_with("data:")) return read_file(path_.parent_path() / file_of(text), what);
  const std::string_view digits = text.substr(text.find(',') + 1);
  reserve(digits.size());
  std::string bytes;
  if (!absl::Base64Unescape({digits.data(), digits.size()}, &bytes)) uri.refuse("is not base64");
  return {bytes.begin(), bytes.end()};
}

Bytes Document::buffer(std::size_t index) {
  if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
  const Property uri = (*this)["buffers"].item(index, "buffer")["uri"];
  if (!uri) return index == 0 ? Bytes(buffers_[0] = read_binary_chunk()) : Bytes();
  return buffers_[index] = read_uri(uri, "its buffer \"" + file_of(uri.text()) + "\"");
}

Bytes Document::part_of_buffer(const Property& view) {
  const Bytes all = buffer(view["buffer"].whole());
  const std::size_t offset = view["byteOffset"].whole(0);
  const std::size_t size = view["byteLength"].whole();
  if (offset + size > all.size()) view.refuse("reaches past the end of its buffer");
  return all.subspan(offset, size);
}

Bytes Document::view(std::size_t index) {
  const Property view = (*this)["bufferViews"].item(index, "buffer view");
  const Property meshopt = view.extension("EXT_meshopt_compression");
  if (!meshopt) return part_of_buffer(view);
  const auto known = decompressed_views_.find(index);
  if (known != decompressed_views_.end()) return known->second;
  return decompressed_views_[index] = decompress(meshopt);
}

// meshoptimizer is safe on any bytes, but asserts what is checked here.
std::vector<unsigned char> Document::decompress(const Property& meshopt) {
  const Bytes from = part_of_buffer(meshopt);
  const std::size_t count = meshopt["count"].whole();
  const std::size_t stride = meshopt["byteStride"].whole();
  const std::string_view mode = meshopt["mode"].text();
  const std::string_view filter = meshopt["filter"].text("NONE");
  const auto require = [&](bool is_right) {
    if (!is_right) meshopt.refuse("is damaged");
  };
  // No mode packs better than this.
  require(count * stride / 1024 <= from.size());
  reserve(count, stride);
  std::vector<unsigned char> to(count * stride);
  if (mode == "ATTRIBUTES") {
    require(stride > 0 && stride <= 256 && stride % 4 == 0);
    require(meshopt_decodeVertexBuffer(to.data(), count, stride, from.data(), from.size()) == 0);
  } else {
    require((stride == 2 || stride == 4) && filter == "NONE");
    require(mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    require((mode == "INDICES"
                 ? meshopt_decodeIndexSequence(to.data(), count, stride, from.data(), from.size())
                 : meshopt_decodeIndexBuffer(to.data(), count, stride, from.data(), from.size())) ==
            0);
  }
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(to.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(to.data(), count, stride);
  } else if (filter == "EXPONENTIAL") {
    meshopt_decodeFilterExp(to.data(), count, stride);
  } else {
    require(filter == "NONE");
  }
  return to;
}

}  // namespace holm::gltf
