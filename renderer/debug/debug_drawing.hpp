// Keeps the lines and shapes that systems send, for as long as each is to be seen.
//
// A frame's events do not say which tick, if any, sent them. So once a game has sent one, a fixed
// system of the renderer ends each tick's events with a marker. That system reads none of them,
// since those of frames would pile up for it during a pause.
#pragma once

#include <deque>
#include <holm/holm.hpp>
#include <span>

#include "debug/debug_outlines.hpp"

/// Whether the game has sent a line or a shape.
struct DebugUse {
  bool has_begun = false;
};
HOLM_RESOURCE(DebugUse, has_begun);
HOLM_TRANSIENT(DebugUse);
HOLM_ATTRIBUTE(DebugUse, "opaque");

class DebugDrawing {
 public:
  explicit DebugDrawing(double tick_rate) : tick_rate_(tick_rate) {}

  static void mark_end_of_tick(holm::Writer<Line> lines, holm::Writer<DebugShape> shapes);

  /// Once in each frame, with its events.
  void update(std::uint64_t tick, std::span<const Line> lines, std::span<const DebugShape> shapes,
              DebugUse& use);
  [[nodiscard]] DebugOutlines outlines() const;

 private:
  /// With its text out of the world.
  struct Kept {
    DebugShape shape;
    std::string text;
    double end = 0;  ///< The first tick in which it is not shown, if it has a duration.
  };
  struct Sent {
    std::vector<Line> lines;
    std::vector<Kept> shapes;
  };

  void keep(std::span<const DebugShape> shapes, std::vector<Kept>& brief);

  double tick_rate_;
  std::uint64_t tick_ = 0;
  Sent of_tick_, of_frame_;
  std::deque<Kept> lasting_;
  bool has_reported_limit_ = false;
};
