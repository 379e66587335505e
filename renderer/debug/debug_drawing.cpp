#include "debug/debug_drawing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace {

constexpr std::array<float, 4> kMarkerColor{-1, -1, -1, -1};
constexpr std::size_t kMaxLasting = 16'384;

/// A frame's events, without the markers around the last tick's.
template <class Event>
struct EventsBySender {
  std::span<const Event> earlier_ticks, last_tick, frame;

  /// With no marker, all count as the tick's if there was one.
  EventsBySender(std::span<const Event> all, bool has_ticked) {
    const auto after_marker = [&](std::size_t end) {
      while (end > 0 && all[end - 1].color != kMarkerColor) --end;
      return end;
    };
    const std::size_t frame_start = after_marker(all.size());
    if (frame_start == 0) {
      (has_ticked ? last_tick : frame) = all;
      return;
    }
    const std::size_t tick_start = after_marker(frame_start - 1);
    earlier_ticks = all.first(tick_start);
    last_tick = all.subspan(tick_start, frame_start - 1 - tick_start);
    frame = all.subspan(frame_start);
  }
};

}  // namespace

void DebugDrawing::mark_end_of_tick(holm::Writer<Line> lines, holm::Writer<DebugShape> shapes) {
  lines.send({.color = kMarkerColor});
  shapes.send({.color = kMarkerColor});
}

void DebugDrawing::keep(std::span<const DebugShape> shapes, std::vector<Kept>& brief) {
  for (DebugShape shape : shapes) {
    std::string text = std::exchange(shape.text, {}).str();
    Kept kept{shape, std::move(text)};
    if (shape.duration > 0) {
      kept.end =
          static_cast<double>(tick_) + std::max(std::round(shape.duration * tick_rate_), 1.0);
      lasting_.push_back(std::move(kept));
    } else {
      brief.push_back(std::move(kept));
    }
    if (lasting_.size() <= kMaxLasting) continue;
    lasting_.pop_front();
    if (!std::exchange(has_reported_limit_, true)) {
      std::printf("more than %zu debug shapes have a duration at once; the oldest are dropped\n",
                  kMaxLasting);
    }
  }
}

void DebugDrawing::update(std::uint64_t tick, std::span<const Line> lines,
                          std::span<const DebugShape> shapes, DebugUse& use) {
  // The resource is transient, so a load or a reset clears it.
  if (!use.has_begun || tick < tick_) {
    of_tick_ = {};
    lasting_.clear();
  }
  const bool has_ticked = std::exchange(tick_, tick) != tick;
  if (!lines.empty() || !shapes.empty()) use.has_begun = true;
  const EventsBySender by_lines(lines, has_ticked);
  const EventsBySender by_shapes(shapes, has_ticked);
  std::erase_if(lasting_, [&](const Kept& each) { return each.end <= static_cast<double>(tick); });
  if (has_ticked) {
    keep(by_shapes.earlier_ticks, of_tick_.shapes);
    of_tick_ = {{by_lines.last_tick.begin(), by_lines.last_tick.end()}, {}};
    keep(by_shapes.last_tick, of_tick_.shapes);
  }
  of_frame_.lines.assign(by_lines.frame.begin(), by_lines.frame.end());
  of_frame_.shapes.clear();
  keep(by_shapes.frame, of_frame_.shapes);
}

DebugOutlines DebugDrawing::outlines() const {
  DebugOutlines outlines;
  for (const Kept& each : lasting_) outlines.add(each.shape, each.text);
  for (const Sent* sent : {&of_tick_, &of_frame_}) {
    outlines.lines.insert(outlines.lines.end(), sent->lines.begin(), sent->lines.end());
    for (const Kept& each : sent->shapes) outlines.add(each.shape, each.text);
  }
  return outlines;
}
