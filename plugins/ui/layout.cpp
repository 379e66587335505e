#include "layout.hpp"

#include <algorithm>
#include <tuple>

namespace {

using deps::renderer::Extent;

constexpr float kMargin = 16;

/// The sizes of texts. One that is new counts as empty, until ask() has been called.
class TextMeasurer {
 public:
  Extent operator()(const Box& box, float width) {
    const auto [found, is_new] = cache_.try_emplace({box.text, box.size, width, box.bold});
    if (is_new) pending_.push_back(found);
    return found->second;
  }

  /// False if there was nothing to ask.
  bool ask(holm::Ask<deps::renderer::measure> measure) {
    if (pending_.empty()) return false;
    std::vector<deps::renderer::Passage> passages;
    for (const auto& each : pending_) {
      const auto& [text, size, width, bold] = each->first;
      passages.push_back({text, size, width, bold});
    }
    const auto extents = measure(passages);
    for (std::size_t i = 0; extents && i < pending_.size(); ++i)
      pending_[i]->second = (*extents)[i];
    pending_.clear();
    return true;
  }

  /// Bounds the cache, and follows a change of font.
  void expire() {
    if (++frames_ % 120 == 0) cache_.clear();
  }

 private:
  using Cache = std::map<std::tuple<std::string, float, float, bool>, Extent>;
  Cache cache_;
  std::vector<Cache::iterator> pending_;
  unsigned frames_ = 0;
};

void size_box(Box& box, float max_width, TextMeasurer& measurer) {
  const auto set_default_size = [&](float width, float height) {
    if (box.width <= 0) box.width = width;
    if (box.height <= 0) box.height = height;
  };
  if (box.width > 0) max_width = box.width;
  if (box.kind == Box::Kind::kImage) {
    box.stretches = false;
    return set_default_size(box.height > 0 ? box.height : 64, box.width > 0 ? box.width : 64);
  }
  if (box.kind != Box::Kind::kPanel) {
    const float margin = box.kind == Box::Kind::kButton ? 2 * kButtonMargin : 0;
    const Extent text = measurer(box, std::max(max_width - margin, 1.0F));
    box.text_height = text.height;
    if (box.kind == Box::Kind::kBar)
      return set_default_size(std::min(200.0F, max_width), box.text.empty() ? 14 : text.height + 6);
    return set_default_size(text.width + margin + 0.1F, text.height + margin * 0.7F);
  }
  float main_axis = box.children.empty() ? 0 : -box.gap;
  float cross_axis = 0;
  for (Box& child : box.children) {
    size_box(child, max_width - 2 * box.padding, measurer);
    main_axis += (box.is_row ? child.width : child.height) + box.gap;
    cross_axis = std::max(cross_axis, box.is_row ? child.height : child.width);
  }
  set_default_size((box.is_row ? main_axis : cross_axis) + 2 * box.padding,
                   (box.is_row ? cross_axis : main_axis) + 2 * box.padding);
}

void place_box(Box& box, float x, float y) {
  box.x = x;
  box.y = y;
  float main_axis = box.padding;
  for (Box& child : box.children) {
    if (box.is_row) {
      place_box(child, x + main_axis, y + (box.height - child.height) / 2);
    } else {
      if (child.stretches) child.width = std::max(child.width, box.width - 2 * box.padding);
      place_box(child, x + box.padding, y + main_axis);
    }
    main_axis += (box.is_row ? child.width : child.height) + box.gap;
  }
}

// Root panels with the same anchor are stacked.
void place_roots(std::vector<RootPanel>& roots, float screen_width) {
  std::map<Anchor, float> stacks;
  for (RootPanel& root : roots) {
    if (root.is_sidebar) {
      root.box.height = kScreenHeight;
      place_box(root.box, screen_width -= root.box.width, 0);
    } else if (!root.pauses && !root.box.children.empty()) {
      stacks[root.anchor] += root.box.height + kMargin;
    }
  }
  std::map<Anchor, float> taken;
  for (RootPanel& root : roots) {
    if (root.is_sidebar || root.box.children.empty()) continue;
    const auto [row, column] = std::div(static_cast<int>(root.anchor) - 1, 3);
    const float own = root.box.height + kMargin;
    const float above =
        root.pauses ? 0 : std::exchange(taken[root.anchor], taken[root.anchor] + own);
    place_box(root.box, kMargin + (screen_width - 2 * kMargin - root.box.width) * column / 2,
              kMargin + above +
                  (kScreenHeight - kMargin - (root.pauses ? own : stacks[root.anchor])) * row / 2);
  }
}

}  // namespace

void lay_out(Page& page, float screen_width, holm::Ask<deps::renderer::measure> measure) {
  static TextMeasurer measurer;
  measurer.expire();
  std::vector<RootPanel> sized;
  do {
    sized = page.roots;
    for (RootPanel& root : sized) size_box(root.box, screen_width - 2 * kMargin, measurer);
  } while (measurer.ask(measure));
  place_roots(sized, screen_width);
  page.roots = std::move(sized);
}
