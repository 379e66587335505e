// A sprite sheet, from the JSON that Aseprite exports with it.
#pragma once

#include <array>
#include <assets/file.hpp>
#include <optional>

#include "name_index.hpp"

struct Sheet {
  /// Left, top, width and height, in pixels.
  using Rectangle = std::array<float, 4>;

  struct Frame {
    Rectangle in_image = {};
    Rectangle in_canvas = {};  ///< What trimming has left of the canvas.
    std::array<float, 2> canvas = {};
    double seconds = 0;
  };

  /// Frames in the order in which they play.
  struct Sequence {
    std::string name;
    std::vector<std::uint32_t> frames = {};
    std::vector<double> ends = {};  ///< The time at which each gives way to the next.
  };

  Sheet(const assets::File& file, std::vector<std::string>& dependencies);

  std::string image;  ///< As an asset.
  std::array<float, 2> image_size = {};
  bool is_trimmed = false;
  std::vector<Frame> frames;
  Sequence whole;
  std::vector<Sequence> tags;
  std::optional<NameIndex> tag_names;
};
