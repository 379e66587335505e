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
    const auto [found, is_new] = known_.try_emplace({box.text, box.size, width, box.bold});
    if (is_new) wanted_.push_back(found);
    return found->second;
  }

  /// False if there was nothing to ask.
  bool ask(holm::Ask<deps::renderer::measure> measure) {
    if (wanted_.empty()) return false;
    std::vector<deps::renderer::Passage> passages;
    for (const auto& each : wanted_) {
      const auto& [text, size, width, bold] = each->first;
      passages.push_back({text, size, width, bold});
    }
    const auto extents = measure(passages);
    for (std::size_t i = 0; extents && i < wanted_.size(); ++i) wanted_[i]->second = (*extents)[i];
    wanted_.clear();
    return true;
  }

  /// Texts come and go, and the font may change.
  void expire() {
    if (++frames_ % 120 == 0) known_.clear();
  }

 private:
  using Known = std::map<std::tuple<std::string, float, float, bool>, Extent>;
  Known known_;
  std::vector<Known::iterator> wanted_;
  unsigned frames_ = 0;
};

/// `room` is the most that it can take across.
void size_box(Box& box, float room, TextMeasurer& measurer) {
  const auto settle = [&](float width, float height) {
    if (box.width <= 0) box.width = width;
    if (box.height <= 0) box.height = height;
  };
  if (box.width > 0) room = box.width;
  if (box.kind == Box::Kind::kImage) {
    box.stretches = false;
    return settle(box.height > 0 ? box.height : 64, box.width > 0 ? box.width : 64);
  }
  if (box.kind != Box::Kind::kPanel) {
    const float margin = box.kind == Box::Kind::kButton ? 2 * kButtonMargin : 0;
    const Extent text = measurer(box, std::max(room - margin, 1.0F));
    box.text_height = text.height;
    if (box.kind == Box::Kind::kBar)
      return settle(std::min(200.0F, room), box.text.empty() ? 14 : text.height + 6);
    return settle(text.width + margin + 0.1F, text.height + margin * 0.7F);
  }
  float along = box.children.empty() ? 0 : -box.gap;
  float across = 0;
  for (Box& child : box.children) {
    size_box(child, room - 2 * box.padding, measurer);
    along += (box.is_row ? child.width : child.height) + box.gap;
    across = std::max(across, box.is_row ? child.height : child.width);
  }
  settle((box.is_row ? along : across) + 2 * box.padding,
         (box.is_row ? across : along) + 2 * box.padding);
}

void place_box(Box& box, float x, float y) {
  box.x = x;
  box.y = y;
  float along = box.padding;
  for (Box& child : box.children) {
    if (box.is_row) {
      place_box(child, x + along, y + (box.height - child.height) / 2);
    } else {
      if (child.stretches) child.width = std::max(child.width, box.width - 2 * box.padding);
      place_box(child, x + box.padding, y + along);
    }
    along += (box.is_row ? child.width : child.height) + box.gap;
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
