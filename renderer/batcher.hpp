#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "scene.hpp"

/// Finds a mesh's batch, in a few nanoseconds, since it is asked for every one.
class Batcher {
 public:
  explicit Batcher(std::vector<Batch>& batches) : batches_(batches) { recent_.fill(kNoBatch); }

  std::uint32_t find(const Mesh& mesh, const holm::String& texture, std::uint8_t flags) {
    if (!mesh.model.empty() || !texture.empty()) {
      return find_named(mesh.shape, flags, mesh.model.view(), texture.view());
    }
    std::uint32_t& batch = recent_[(static_cast<unsigned>(mesh.shape) << 4U) | flags];
    if (batch == kNoBatch) batch = add(mesh.shape, flags, "", "");
    return batch;
  }

 private:
  static constexpr std::uint32_t kNoBatch = ~0U;
  static constexpr std::size_t kPlain = 4096;
  static constexpr std::size_t kNamed = 1024;

  // Names mostly differ just before their extensions.
  static std::uint64_t quick_hash(std::string_view name) {
    std::uint64_t tail = 0;
    if (name.size() >= 12) {
      std::memcpy(&tail, name.data() + name.size() - 12, 8);
    } else {
      for (const char letter : name.substr(0, 8)) tail = (tail << 8U) + letter;
    }
    return (tail + name.size()) * 0x9E3779B97F4A7C15U;
  }

  std::uint32_t find_named(Shape shape, std::uint8_t flags, std::string_view model,
                           std::string_view texture) {
    if (!model.empty()) shape = Shape::cube;
    const std::uint64_t hash = (quick_hash(model) >> 54U) + (quick_hash(texture) >> 53U) +
                               static_cast<std::uint64_t>(shape) * 16 + flags;
    std::uint32_t& guess = recent_[kPlain + hash % kNamed];
    if (guess != kNoBatch) {
      const Batch& batch = batches_[guess];
      if (batch.shape == shape && batch.flags == flags && batch.model == model &&
          batch.texture == texture) {
        return guess;
      }
    }
    return guess = add(shape, flags, model, texture);
  }

  std::uint32_t add(Shape shape, std::uint8_t flags, std::string_view model,
                    std::string_view texture) {
    const auto [known, is_new] = all_.try_emplace({shape, flags, model, texture}, batches_.size());
    if (is_new) batches_.push_back({shape, flags, std::string(model), std::string(texture)});
    return known->second;
  }

  std::vector<Batch>& batches_;
  std::array<std::uint32_t, kPlain + kNamed> recent_;
  std::map<std::tuple<Shape, std::uint8_t, std::string_view, std::string_view>, std::uint32_t> all_;
};
