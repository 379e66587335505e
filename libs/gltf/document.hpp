#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libs/gltf/property.hpp"

namespace holm::gltf {

using Bytes = std::span<const unsigned char>;

/// A file's JSON, and the bytes that it refers to, which are read when they are first asked for.
class Document {
 public:
  /// Refuses a file that needs an extension that the library lacks.
  Document(const std::filesystem::path& path, std::vector<std::string>& dependencies);

  Property operator[](const char* key) const { return Property(json_)[key]; }

  /// Counts memory that is about to be allocated, and refuses the file past kMaxBytes.
  void reserve(std::size_t count, std::size_t size_of_each = 1);

  /// A buffer view, decompressed.
  Bytes view(std::size_t index);
  /// `what` names it in a message.
  std::vector<unsigned char> read_uri(const Property& uri, const std::string& what);

 private:
  /// With a `size`, only that part of it.
  std::vector<unsigned char> read_file(const std::filesystem::path& path, const std::string& what,
                                       std::size_t offset = 0,
                                       std::optional<std::size_t> size = {});
  std::vector<unsigned char> read_json();
  void parse(Bytes text);
  std::vector<unsigned char> read_binary_chunk();
  Bytes buffer(std::size_t index);
  Bytes part_of_buffer(const Property& view);
  std::vector<unsigned char> decompress(const Property& meshopt);

  std::filesystem::path path_;
  std::size_t reserved_ = 0;
  std::optional<std::size_t> second_chunk_;  ///< Its offset, in a .glb that has one.
  nlohmann::json json_;
  std::map<std::size_t, std::vector<unsigned char>> buffers_;
  std::map<std::size_t, std::vector<unsigned char>> decompressed_views_;
};

/// The file that a URI names, from the model's folder. Empty for one that holds its data.
std::string file_of(std::string_view uri);

}  // namespace holm::gltf
