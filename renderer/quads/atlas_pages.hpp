// Textures that many pictures share, so that one call draws any mixture of them.
#pragma once

#include <stb_rect_pack.h>

#include <memory>

#include "gpu/command_context.hpp"
#include "loading/picture.hpp"

/// Where a picture is on the device. Its page lasts as long as any cell does.
struct AtlasCell {
  std::shared_ptr<gpu::Image> page;
  VkImageView view = VK_NULL_HANDLE;
  glm::vec2 page_size{1};
  glm::vec2 corner{0};
  glm::vec2 size{0};
  int levels = 1;
};

class AtlasPages {
 public:
  /// With `is_encoded`, shaders get the numbers of sRGB, and otherwise light. Each page has
  /// `levels`.
  AtlasPages(bool is_encoded, int levels) : is_encoded_(is_encoded), levels_(levels) {}

  /// A large picture gets a page of its own.
  AtlasCell put(gpu::CommandContext& context, Picture picture);
  /// Before a pass samples what has been put.
  void make_readable(gpu::CommandContext& context);
  /// Puts nothing more on the pages that it has.
  void close() { open_.reset(); }
  /// Of the shared ones, since it was made.
  [[nodiscard]] int page_count() const { return page_count_; }

 private:
  [[nodiscard]] std::shared_ptr<gpu::Image> make_page(const gpu::Device& device, glm::ivec2 size,
                                                      int levels) const;
  glm::ivec2 find_room(const gpu::Device& device, glm::ivec2 size);

  bool is_encoded_;
  int levels_;
  int page_count_ = 0;
  std::shared_ptr<gpu::Image> open_;
  stbrp_context packer_{};
  std::vector<stbrp_node> nodes_;
  std::vector<std::shared_ptr<gpu::Image>> written_;
};
