#include "grid.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <queue>

namespace {

/// Within it, places are counted in cells, and an agent is a square.
class GridArea : public Area {
 public:
  explicit GridArea(std::span<const std::uint8_t> data)
      : blocked_(data.begin() + sizeof layout_, data.end()) {
    std::memcpy(&layout_, data.data(), sizeof layout_);
    half_ = std::clamp(layout_.radius / layout_.cell_size, 0.15F, 0.45F);
  }

  [[nodiscard]] bool is_grid() const override { return true; }

  [[nodiscard]] Corners path(glm::vec3 from, glm::vec3 to) const override {
    const std::optional<glm::vec2> start = nearest(locate(from));
    if (!start) return {};
    const glm::vec2 goal = locate(to);
    std::vector<glm::vec2> places = search(cell_of(*start), cell_of(goal));
    const glm::ivec2 last = cell_of(places.back());
    places.insert(places.begin(), *start);
    places.push_back(fits(goal) && cell_of(goal) == last ? goal : within(last, goal));

    Corners corners{{place_of(*start, from.y)}, glm::floor(goal) == glm::vec2(last)};
    for (std::size_t kept = 0, i = 1; i < places.size(); ++i) {
      if (i + 1 < places.size() && is_free_between(places[kept], places[i + 1])) continue;
      corners.points.push_back(place_of(places[i], from.y));
      kept = i;
    }
    return corners;
  }

  [[nodiscard]] bool is_clear(glm::vec3 from, glm::vec3 to) const override {
    const std::optional<glm::vec2> start = nearest(locate(from));
    return start && fits(locate(to)) && is_free_between(*start, locate(to));
  }

  [[nodiscard]] glm::vec3 slide(glm::vec3 from, glm::vec3 to) const override {
    std::optional<glm::vec2> at = nearest(locate(from));
    if (!at) return from;
    const glm::vec2 way = glm::clamp(locate(to) - *at, -64.0F, 64.0F);
    const int steps = steps_for(way);
    for (int step = 0; step < 2 * steps; ++step) {
      glm::vec2 next = *at;
      next[step % 2] += way[step % 2] / static_cast<float>(steps);
      if (fits(next)) at = next;
    }
    return place_of(*at, from.y);
  }

 private:
  [[nodiscard]] glm::vec2 locate(glm::vec3 point) const { return layout_.locate(point.x, point.z); }
  [[nodiscard]] glm::vec3 place_of(glm::vec2 place, float depth) const {
    return {layout_.corner.x + place.x * layout_.cell_size, depth,
            layout_.corner.y - place.y * layout_.cell_size};
  }
  [[nodiscard]] glm::ivec2 cell_of(glm::vec2 place) const {
    return glm::clamp(place, glm::vec2(0), glm::vec2(layout_.cells - 1));
  }
  [[nodiscard]] int index_of(glm::ivec2 cell) const { return cell.y * layout_.cells.x + cell.x; }
  [[nodiscard]] bool is_free(int column, int row) const {
    return column >= 0 && row >= 0 && column < layout_.cells.x && row < layout_.cells.y &&
           blocked_[index_of({column, row})] == 0;
  }
  static int steps_for(glm::vec2 way) { return static_cast<int>(glm::length(way) * 4) + 1; }

  [[nodiscard]] bool fits(glm::vec2 place) const {
    if (glm::vec2(cell_of(place)) != glm::floor(place)) return false;
    const glm::ivec2 least = glm::floor(place - half_);
    const glm::ivec2 most = glm::floor(place + half_);
    return is_free(least.x, least.y) && is_free(most.x, least.y) && is_free(least.x, most.y) &&
           is_free(most.x, most.y);
  }

  [[nodiscard]] bool is_free_between(glm::vec2 from, glm::vec2 to) const {
    const int steps = steps_for(to - from);
    for (int step = 1; step <= steps; ++step) {
      if (!fits(glm::mix(from, to, static_cast<float>(step) / static_cast<float>(steps))))
        return false;
    }
    return true;
  }

  /// The nearest place at which an agent is wholly in that cell.
  [[nodiscard]] glm::vec2 within(glm::ivec2 cell, glm::vec2 place) const {
    const float margin = half_ + 0.01F;
    return glm::clamp(place, glm::vec2(cell) + margin, glm::vec2(cell + 1) - margin);
  }

  /// Where an agent fits, if that is anywhere close.
  [[nodiscard]] std::optional<glm::vec2> nearest(glm::vec2 place) const {
    constexpr int kReach = 8;
    if (fits(place)) return place;
    const glm::ivec2 centre = cell_of(place);
    std::optional<glm::vec2> best;
    for (int row = centre.y - kReach; row <= centre.y + kReach; ++row) {
      for (int column = centre.x - kReach; column <= centre.x + kReach; ++column) {
        if (!is_free(column, row)) continue;
        const glm::vec2 other = within({column, row}, place);
        if (!best || glm::distance(other, place) < glm::distance(*best, place)) best = other;
      }
    }
    return best;
  }

  /// A*, in eight directions. It gives the centres of the cells at which the way turns or ends.
  [[nodiscard]] std::vector<glm::vec2> search(glm::ivec2 start, glm::ivec2 goal) const {
    const auto estimate = [](glm::ivec2 way) {
      const glm::ivec2 size = glm::abs(way);
      return 100 * std::max(size.x, size.y) + 41 * std::min(size.x, size.y);
    };
    std::vector<int> costs(blocked_.size(), std::numeric_limits<int>::max());
    std::vector<glm::i8vec2> steps(blocked_.size(), glm::i8vec2(0));
    // The estimate of the whole, that of the rest, and the cell.
    using Entry = std::array<int, 4>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    open.push({estimate(goal - start), estimate(goal - start), start.x, start.y});
    costs[index_of(start)] = 0;
    glm::ivec2 best = start;
    while (!open.empty() && best != goal) {
      const auto [whole, rest, column, row] = open.top();
      open.pop();
      const glm::ivec2 cell(column, row);
      if (whole - rest > costs[index_of(cell)]) continue;
      if (rest < estimate(goal - best)) best = cell;
      for (int i = 0; i < 9; ++i) {
        const glm::ivec2 step(i % 3 - 1, i / 3 - 1);
        const glm::ivec2 next = cell + step;
        if (!is_free(next.x, next.y) || !is_free(next.x, row) || !is_free(column, next.y)) continue;
        const int cost = whole - rest + estimate(step);
        if (cost >= costs[index_of(next)]) continue;
        costs[index_of(next)] = cost;
        steps[index_of(next)] = step;
        open.push({cost + estimate(goal - next), estimate(goal - next), next.x, next.y});
      }
    }
    std::vector<glm::vec2> turns{glm::vec2(best) + 0.5F};
    for (glm::ivec2 cell = best; cell != start;) {
      const glm::i8vec2 step = steps[index_of(cell)];
      cell -= glm::ivec2(step);
      if (steps[index_of(cell)] != step) turns.push_back(glm::vec2(cell) + 0.5F);
    }
    std::ranges::reverse(turns);
    return turns;
  }

  GridLayout layout_{};
  std::vector<std::uint8_t> blocked_;
  float half_ = 0;  ///< Of an agent's side.
};

}  // namespace

std::shared_ptr<const Area> open_grid(std::span<const std::uint8_t> data) {
  return std::make_shared<GridArea>(data);
}
