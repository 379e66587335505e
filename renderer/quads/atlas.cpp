#include "quads/atlas.hpp"

#include <algorithm>
#include <glm/packing.hpp>

const AtlasImage& Atlas::image(Frame& frame, const std::string& name, const Rgba& color_key) {
  if (name.starts_with(TextureCache::kCameraPrefix)) {
    const gpu::Image& drawn = *frame.textures.find(name).image;
    const glm::vec2 size(drawn.size().width, drawn.size().height);
    const bool has_numbers = is_encoded && drawn.encoded_view() != VK_NULL_HANDLE;
    return camera_images_[name] = {{.view = has_numbers ? drawn.encoded_view() : drawn.view(),
                                    .page_size = size,
                                    .size = size},
                                   size};
  }
  const std::uint32_t key =
      color_key[3] > 0 ? glm::packUnorm4x8({color_key[0], color_key[1], color_key[2], 1}) : 0;
  return images_[key].find(name, [&](SourceFiles& sources) {
    return load(frame.context, name, glm::u8vec4(key, key >> 8, key >> 16, key >> 24), sources);
  });
}

AtlasImage Atlas::load(gpu::CommandContext& context, const std::string& name, glm::u8vec4 key,
                       SourceFiles& sources) {
  // The picture of a save may never come.
  if (holm::is_user_path(name) && !assets::File(name).exists()) {
    sources = {};
    sources.add(name);
    return {image_pages_.put(context, Picture::plain({0, 0, 0, 0})), {1, 1}};
  }
  Picture picture = name.empty() ? Picture::plain({255, 255, 255, 255})
                                 : sources.load("image", name, Picture::read, Picture::placeholder);
  const glm::vec2 pixels(picture.width, picture.height);
  if (key.a != 0) std::ranges::replace(picture.pixels, key, glm::u8vec4(0));
  const std::uint32_t largest = context.device.properties.limits.maxImageDimension2D;
  for (int i = 0;
       i < halvings_ || std::cmp_greater(std::max(picture.width, picture.height), largest); ++i) {
    picture = picture.downsampled(true);
  }
  Opacity opacity(picture);
  return {image_pages_.put(context, std::move(picture)), pixels, sources.is_broken(),
          std::move(opacity)};
}

const AtlasCell& Atlas::glyph(gpu::CommandContext& context, Faces& faces, const GlyphImage& glyph) {
  const auto known = glyphs_.find(glyph);
  if (known != glyphs_.end()) return known->second;
  return glyphs_.emplace(glyph, glyph_pages_.put(context, faces.rasterise(glyph))).first->second;
}

void Atlas::make_readable(gpu::CommandContext& context) {
  image_pages_.make_readable(context);
  glyph_pages_.make_readable(context);
}

void Atlas::refresh(bool have_fonts_changed) {
  constexpr int kMaxGlyphPages = 3;
  for (auto& [key, images] : images_) images.refresh();
  camera_images_.clear();
  if (!have_fonts_changed && glyph_pages_.page_count() - first_glyph_page_ <= kMaxGlyphPages)
    return;
  glyphs_.clear();
  glyph_pages_.close();
  first_glyph_page_ = glyph_pages_.page_count();
}
