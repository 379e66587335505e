// Text as glyphs, in the game's font. What that lacks comes from another of the system's.
#pragma once

#include <tuple>

#include "text/faces.hpp"

/// For one thread at a time.
class Fonts {
 public:
  enum class Errors { kIgnored, kReported };

  /// `name` is a family, or an asset that ends in .ttf or .otf.
  Fonts(std::string name, Errors errors);

  /// Has the system's fonts listed, which takes seconds if fontconfig has no cache of them.
  static void list_system_fonts();

  /// True if the font's file has changed, which makes all earlier glyphs invalid.
  bool refresh();

  /// Lines wrap at `width` ems, unless it is 0. The result is good until the next call.
  const TextLayout& lay_out(std::string_view text, float width, bool bold);
  /// Those of the layouts so far.
  Faces& faces() { return *faces_; }

 private:
  using Layouts = std::map<std::tuple<std::string, float, bool>, TextLayout, std::less<>>;

  void load();

  std::string name_;
  Errors errors_;
  std::optional<assets::File> asset_;
  std::optional<FontMap> map_;  ///< Made for the first text.
  std::optional<Faces> faces_;
  /// When the recent ones are too many, they become the older, and those of before are dropped.
  Layouts recent_, older_;
  std::size_t recent_bytes_ = 0;
  bool has_reported_length_ = false;
};
