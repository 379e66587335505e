// Which parts of a picture hide what is behind them.
#pragma once

#include <array>
#include <map>

#include "loading/picture.hpp"

class Opacity {
 public:
  /// Of a picture that hides everything.
  Opacity() = default;
  explicit Opacity(const Picture& picture);

  [[nodiscard]] bool is_whole() const { return is_clear_.empty(); }
  /// Of the left, top, right and bottom, in pixels. It remembers each answer.
  [[nodiscard]] bool covers(glm::ivec4 region) const;

 private:
  glm::ivec2 size_{0};
  std::vector<bool> is_clear_;
  mutable std::map<std::array<int, 4>, bool> known_;
};
