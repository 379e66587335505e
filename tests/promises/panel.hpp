// Posts for the package `panel`, and what it has logged; see plugins/clockwork.cpp.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "holm/layout/entity.hpp"
#include "holm/layout/handle.hpp"
#include "holm/v1/frame.pb.h"
#include "tests/promises/plugins/clockwork_types.hpp"

namespace holm::promises {

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

struct Link {
  layout::EntityId other = 0;
  layout::Handle name;
};

/// Two entities whose Links name each other. "left" is the parent of "right". A third, "stray",
/// names an entity that the scene lacks.
v1::Snapshot pair_scene();

v1::Post post_key(std::int64_t code);
v1::Post post_pair();
/// Sets a field of eight bytes.
v1::Post post_set(const std::string& type, const std::string& field, std::uint64_t value,
                  layout::EntityId entity = 0);
v1::Post post_reset();

using Log = std::vector<std::int64_t>;

/// The fields of panel.Heard and of panel.Seen.
enum Listener { kEveryTick, kEveryTenthTick, kEveryFrame, kOnEvent, kGated };
enum Watcher { kBeforeWriter, kSlowWatcher, kFrameWatcher };

Log log_of(const v1::Snapshot& world, Listener listener);
Log log_of(const v1::Snapshot& world, Watcher watcher);
clockwork::Frames frames_of(const v1::Snapshot& world);

/// The values that the dials get in the first `ticks` ticks.
Log turns(std::int64_t ticks);

}  // namespace holm::promises
