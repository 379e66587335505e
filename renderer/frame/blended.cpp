#include "frame/blended.hpp"

#include <algorithm>

std::vector<BlendedItem> collect_blended(Frame& frame, const View& view,
                                         std::span<BlendedSource* const> sources,
                                         std::vector<BlendedItem> items) {
  for (BlendedSource* source : sources) source->collect(frame, view, items);
  std::erase_if(items, [](const BlendedItem& item) { return std::isnan(item.depth); });
  std::ranges::stable_sort(items, {}, [](const BlendedItem& item) {
    return std::tuple(item.layer, -item.depth, -item.height, item.order);
  });
  return items;
}

std::vector<BlendedItem> take_uncovered_texts(const View& view, std::vector<BlendedItem>& items) {
  constexpr int kCells = 64;
  std::array<std::uint64_t, kCells> covered{};  // A bit for each cell of the screen.
  std::vector<BlendedItem> texts;
  const auto first_text = std::ranges::find(items, true, &BlendedItem::is_text);
  for (auto item = items.end(); item != first_text;) {
    --item;
    const glm::ivec4 box =
        glm::min(glm::ivec4(view.screen_bounds(item->sphere) * 64.0F), kCells - 1);
    const std::uint64_t columns = (~0ULL << box.x) & (~0ULL >> (kCells - 1 - box.z));
    const std::span rows = std::span(covered).subspan(box.y, std::max(box.w - box.y + 1, 0));
    if (item->is_text &&
        std::ranges::none_of(rows, [&](auto row) { return (row & columns) != 0; })) {
      texts.push_back(*item);
      item->source = nullptr;
    } else {
      for (std::uint64_t& row : rows) row |= columns;
    }
  }
  std::erase_if(items, [](const BlendedItem& item) { return item.source == nullptr; });
  std::ranges::reverse(texts);
  return texts;
}

void draw_blended(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
                  bool samples_depth) {
  while (!items.empty()) {
    BlendedSource* const source = items[0].source;
    const auto other =
        std::ranges::find_if(items, [&](const BlendedItem& item) { return item.source != source; });
    source->draw(frame, pass, {items.begin(), other}, samples_depth);
    items = {other, items.end()};
  }
}
