// Flip-book animation: each tick sets a Sprite's region to a cell of a grid, or a frame of a Sheet.
#include <deps/renderer.hpp>

#include "asset_cache.hpp"
#include "playhead.hpp"
#include "sheet.hpp"
#include "steps.hpp"

namespace {

using deps::renderer::Sprite;

/// A frame begins at its time. Going backwards, it ends there, so that each shows equally long.
double time_shown(const Frames& frames) {
  return frames.time + (frames.speed < 0 ? -kTimeTolerance : kTimeTolerance);
}

void play_grid(Frames& frames, Playhead& head, double seconds, const ClipEvents& events,
               Sprite& sprite) {
  const std::uint32_t cells = std::uint32_t{frames.columns} * frames.rows;
  if (frames.first >= cells || frames.count > cells - frames.first) {
    return report_once("a Frames asks for more than the " + std::to_string(cells) +
                       " cells of its grid; check its columns, rows, first and count");
  }
  const std::uint32_t count = frames.count != 0 ? frames.count : cells - frames.first;
  const double rate = finite_or_zero(frames.rate);
  double index = 0;
  if (rate > 0) {
    advance(head, frames.time, seconds, {count / rate, frames.loop, frames.speed, frames.clip},
            events);
    index = std::clamp(time_shown(frames) * rate, 0.0, count - 1.0);
  }
  frames.frame = frames.first + static_cast<std::uint32_t>(index);
  const auto column = static_cast<std::uint16_t>(frames.frame % frames.columns);
  const auto row = static_cast<std::uint16_t>(frames.frame / frames.columns);
  const float width = 1.0F / frames.columns;
  const float height = 1.0F / frames.rows;
  sprite.region = {column * width, row * height, width, height};
}

/// Null if there is no such tag.
const Sheet::Frame* play_sheet(Frames& frames, Playhead& head, double seconds,
                               const ClipEvents& events, const Sheet& sheet) {
  const Sheet::Sequence* sequence = &sheet.whole;
  if (!frames.clip.empty()) {
    const int tag = sheet.tag_names->require(frames.clip);
    if (tag < 0) return nullptr;
    sequence = &sheet.tags[tag];
  }
  const auto& ends = sequence->ends;
  advance(head, frames.time, seconds, {ends.back(), frames.loop, frames.speed, frames.clip},
          events);
  const auto place = std::upper_bound(ends.begin(), ends.end() - 1, time_shown(frames));
  frames.frame = sequence->frames[place - ends.begin()];
  return &sheet.frames[frames.frame];
}

/// Puts what is left of the frame where it would be in the whole canvas.
void undo_trimming(const Sheet::Frame& frame, const Untrimmed& whole, Sprite& sprite) {
  for (const std::size_t axis : {0, 1}) {
    const float kept = frame.in_canvas[axis + 2];
    const bool is_flipped = axis == 0 ? sprite.flip_x : sprite.flip_y;
    const float margin =
        is_flipped ? frame.canvas[axis] - kept - frame.in_canvas[axis] : frame.in_canvas[axis];
    sprite.pivot[axis] = (whole.pivot[axis] * frame.canvas[axis] - margin) / kept;
    const float natural = sprite.pixels_per_unit > 0 ? frame.canvas[axis] : 1;
    sprite.size[axis] =
        (whole.size[axis] != 0 ? whole.size[axis] : natural) * kept / frame.canvas[axis];
  }
}

AssetCache<Sheet>& sheets() {
  static AssetCache<Sheet> cache;
  return cache;
}

/// Gives the frame if its sheet is trimmed.
const Sheet::Frame* show(Frames& frames, FramesPlayback& playback, double seconds,
                         const ClipEvents& events, Sprite& sprite) {
  Playhead& head = playback.head;
  if (frames.clip != head.clip.view()) restart(head, frames.clip, frames.time);
  if (frames.file.empty()) {
    play_grid(frames, head, seconds, events, sprite);
    return nullptr;
  }
  const Sheet* sheet = sheets().find(frames.file);
  const auto* frame =
      sheet != nullptr ? play_sheet(frames, head, seconds, events, *sheet) : nullptr;
  if (frame == nullptr) return nullptr;
  const bool follows_sheet = sprite.image.empty() || sprite.image == playback.image.view();
  if (follows_sheet && sprite.image != sheet->image) sprite.image = playback.image = sheet->image;
  for (std::size_t n = 0; n < 4; ++n)
    sprite.region[n] = frame->in_image[n] / sheet->image_size[n % 2];
  return sheet->is_trimmed ? frame : nullptr;
}

/// With no seconds, it takes only the entities that have not played yet.
auto show_all(double seconds) {
  return [seconds](holm::Query<Frames, Sprite, holm::Optional<FramesPlayback>,
                               holm::Optional<const Untrimmed>>
                       all,
                   holm::Query<holm::With<FramesPlayback>, holm::Without<Frames>> stopped,
                   holm::Writer<MarkerPassed> passed, holm::Writer<ClipEnded> ended,
                   holm::Commands& commands) {
    sheets().refresh();
    stopped.each([&](holm::Entity entity) { commands.remove<FramesPlayback>(entity); });
    all.each([&](holm::Entity entity, Frames& frames, Sprite& sprite, FramesPlayback* playback,
                 const Untrimmed* untrimmed) {
      if (playback != nullptr && seconds == 0) return;
      FramesPlayback first{{frames.clip, frames.time}};
      const Sheet::Frame* trimmed = show(frames, playback != nullptr ? *playback : first, seconds,
                                         {entity, frames.markers, passed, ended}, sprite);
      if (playback == nullptr) commands.add(entity, first);
      const Untrimmed whole =
          untrimmed != nullptr ? *untrimmed : Untrimmed{sprite.pivot, sprite.size};
      if (trimmed != nullptr) {
        undo_trimming(*trimmed, whole, sprite);
        if (untrimmed == nullptr) commands.add(entity, whole);
      } else if (untrimmed != nullptr) {
        sprite.pivot = whole.pivot;
        sprite.size = whole.size;
        commands.remove<Untrimmed>(entity);
      }
    });
  };
}

/// A later stage may have flipped the sprite, which moves a trimmed frame in its canvas.
void place_trimmed(holm::Query<const Frames, const Untrimmed, Sprite> all) {
  all.each([](const Frames& frames, const Untrimmed& whole, Sprite& sprite) {
    const Sheet* sheet = frames.file.empty() ? nullptr : sheets().find(frames.file);
    if (sheet != nullptr && frames.frame < sheet->frames.size())
      undo_trimming(sheet->frames[frames.frame], whole, sprite);
  });
}

}  // namespace

void declare_frames(Schedule& schedule, holm::Plugin& plugin) {
  plugin.system("place-trimmed", {.stage = "placement", .before = {"find-new"}}, place_trimmed);
  schedule.each_tick("show-frames", show_all(schedule.tick_length()));
  schedule.for_new_entities("show-new-frames", show_all(0));
}
