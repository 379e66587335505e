#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "scene/mesh_block.hpp"

/// Finds a mesh's batch in its block, in a few nanoseconds, since it is asked for every one.
class Batcher {
 public:
  /// A Batch that borrows its names.
  struct Key {
    Shape shape;
    std::uint8_t flags;
    std::string_view model, node, texture;
    const std::shared_ptr<const GeometryData>& geometry;
    const std::vector<std::string>& shader_images;
  };

  Batcher(std::vector<Batch>& batches, const ShaderType* shader)
      : batches_(batches), shader_(shader) {}

  std::uint32_t find(const Key& key) {
    const std::uint64_t hash = quick_hash(key.model) + quick_hash(key.node) * 3 +
                               quick_hash(key.texture) * 5 +
                               (key.geometry ? key.geometry->hash : 0);
    std::size_t place = (hash >> 54U) + static_cast<std::size_t>(key.shape) * 32 + key.flags;
    for (;; ++place) {
      std::uint16_t& entry = table_[place % table_.size()];
      if (entry == 0) {
        batches_.push_back({key.shape, key.flags, std::string(key.model), std::string(key.node),
                            std::string(key.texture), key.geometry, shader_, key.shader_images});
        entry = batches_.size();
      }
      if (matches(batches_[entry - 1], key)) return entry - 1;
    }
  }

 private:
  // Names mostly differ near their ends.
  static std::uint64_t quick_hash(std::string_view name) {
    std::array<std::uint64_t, 2> words{};
    if (name.size() >= 12) {
      std::memcpy(words.data(), name.data() + name.size() - 12, 12);
    } else {
      for (const char letter : name) words[0] = words[0] * 131 + letter;
    }
    return (words[0] + words[1] * 131) * 0x9E3779B97F4A7C15U;
  }

  static bool matches(const Batch& batch, const Key& key) {
    return batch.shape == key.shape && batch.flags == key.flags && batch.model == key.model &&
           batch.texture == key.texture && batch.node == key.node &&
           batch.geometry == key.geometry && batch.shader_images == key.shader_images;
  }

  std::vector<Batch>& batches_;
  const ShaderType* shader_;
  /// One more than a batch's place, with linear probing.
  std::array<std::uint16_t, 2 * MeshBlock::kMaxRows> table_{};
};
