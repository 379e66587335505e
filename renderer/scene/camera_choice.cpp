#include "scene/camera_choice.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

void choose_cameras(Scene& scene, std::uint32_t player, bool is_client) {
  constexpr std::size_t kMaxCameras = 16;
  using Choice = Interpolated<Camera>;
  const auto is_whole = [](const Choice& each) {
    return each.string == 0 && each.component.viewport == Camera().viewport;
  };
  std::vector<Choice> all = std::exchange(scene.cameras, {});
  // From the top down. At one priority, a part of the screen is above the whole.
  std::ranges::stable_sort(all, std::greater(), [&](const Choice& each) {
    return std::tuple(each.string == 0, each.component.priority, !is_whole(each));
  });
  static bool has_reported = false;
  for (const Choice& each : all) {
    const Camera& camera = each.component;
    const bool is_others = camera.player != 0 && camera.player != player;
    const bool is_covered = std::ranges::any_of(scene.cameras, [&](const Choice& above) {
      return above.string == each.string &&
             (each.string != 0 || is_whole(above) || above.component.viewport == camera.viewport);
    });
    if (is_covered || (is_others && (is_client || is_whole(each)))) continue;
    if (scene.cameras.size() < kMaxCameras) {
      scene.cameras.push_back(each);
    } else if (!std::exchange(has_reported, true)) {
      std::printf("only %zu cameras draw; hide some\n", kMaxCameras);
    }
  }
  std::ranges::reverse(scene.cameras);
  if (scene.cameras.empty() || scene.cameras.back().string != 0) {
    const Transform fallback{{0, 4, 10}, {-20, 0, 0}};
    scene.cameras.push_back({fallback, fallback});
  }
}
