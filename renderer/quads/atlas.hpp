// One texture for all sprites, images and glyphs, so that one call draws any mixture of them.
#pragma once

#include <stb_rect_pack.h>

#include <map>

#include "gpu/command_context.hpp"
#include "loading/source_files.hpp"
#include "text/fonts.hpp"

class Atlas {
 public:
  static constexpr int kSide = 4096;  ///< As in shaders/quad.frag.

  struct Cell {
    glm::vec2 corner{0};
    glm::vec2 size{0};
  };

  explicit Atlas(const gpu::Device& device);

  /// With no name, it is white. What does not fit is the placeholder.
  Cell picture(gpu::CommandContext& context, const std::string& name);
  Cell glyph(gpu::CommandContext& context, Faces& faces, const GlyphImage& glyph);

  /// Whether it has run out of room since it was last asked.
  bool has_overflowed() { return std::exchange(has_overflowed_, false); }
  /// All earlier cells become invalid.
  void clear();
  /// Forgets the pictures whose files have changed.
  void refresh();

  gpu::Image image;

 private:
  struct Entry {
    std::optional<Cell> cell;
    SourceFiles sources;
    bool is_reported = false;  ///< As too large.
  };

  void begin(gpu::CommandContext& context);
  Cell put(gpu::CommandContext& context, Picture picture);

  stbrp_context packer_{};
  std::vector<stbrp_node> nodes_;
  bool has_overflowed_ = false;
  std::optional<Cell> placeholder_;
  Cell white_;
  std::map<std::string, Entry> pictures_;
  std::map<GlyphImage, Cell> glyphs_;
};
