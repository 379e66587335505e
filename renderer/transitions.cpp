#include "transitions.hpp"

#include <algorithm>
#include <filesystem>
#include <holm/user_path.hpp>

namespace {

/// It keeps the time that the kernel does for the change: the game's, or real time in a pause.
void advance_fade(Fade& fade, const holm::Context& ctx, std::uint32_t tick_rate,
                  std::span<const holm::SceneChanging> begun,
                  std::span<const holm::SceneOutcome> ended) {
  const double now = (static_cast<double>(ctx.tick()) + ctx.fraction()) / tick_rate;
  const double passed = std::max(now - std::exchange(fade.time, now), 0.0);
  if (!ended.empty() && fade.speed > 0) fade.speed = -fade.speed;
  if (!begun.empty()) fade.speed = 1 / std::max(begun.back().seconds, 1e-3F);
  if (fade.speed == 0) return;
  const float step = ctx.paused() ? ctx.dt() : static_cast<float>(passed);
  fade.amount = std::clamp(fade.amount + (fade.speed * step), 0.0F, 1.0F);
  if (fade.amount == 0 && fade.speed < 0) fade.speed = 0;
}

void report_progress(const Preload& wanted, const Loading& known, std::uint32_t done) {
  // A new process begins again, but the game is told only of progress.
  if (known.assets == wanted.assets && done <= known.done) return;
  const auto total = static_cast<std::uint32_t>(wanted.assets.size());
  const float progress = total == 0 ? 0 : static_cast<float>(done) / static_cast<float>(total);
  holm::Posts posts;
  posts.set(Loading{wanted.assets, done, total, progress});
  if (total > 0 && done == total) posts.send(Preloaded{});
  holm::post(posts);
}

/// A loaded game, and a recording, tell of saves that have their pictures.
void want_picture_of(const holm::SaveOutcome& outcome, Renderer& renderer) {
  if (!outcome.saved || !holm::is_user_path(outcome.path)) return;
  const std::string save = holm::resolve_user_path(outcome.path);
  std::error_code missing;
  const auto saved_at = std::filesystem::last_write_time(save, missing);
  if (!missing && std::filesystem::last_write_time(save + ".png", missing) < saved_at)
    renderer.want_thumbnail(save + ".png");
}

}  // namespace

void declare_transitions(holm::Plugin& plugin, Renderer& renderer) {
  const holm::SystemOptions options{.tick = holm::Frame(), .stage = "render", .before = {"draw"}};
  plugin.system("transition", options,
                [&renderer, tick_rate = plugin.tick_rate()](
                    holm::Context& ctx, holm::Reader<holm::SceneChanging> begun,
                    holm::Reader<holm::SceneOutcome> ended, holm::Resource<Fade> fade,
                    holm::Resource<const Preload> wanted, holm::Resource<const Loading> known) {
                  advance_fade(*fade, ctx, tick_rate, begun, ended);
                  renderer.fade = *fade;
                  if (!ended.empty()) renderer.forget_world();
                  report_progress(*wanted, *known, renderer.preload(*wanted));
                });
  // A reader of this event makes a game that runs flat out wait for each save.
  if (plugin.headless()) return;
  plugin.on<holm::SaveOutcome>("thumbnail", options, [&renderer](const holm::SaveOutcome& outcome) {
    want_picture_of(outcome, renderer);
  });
}
