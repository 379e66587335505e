// A run copies what is to be seen out of the world (scene/), and another thread draws that
// (frame/). The Renderer owns both, and the window.
#include <bit>
#include <cstdlib>
#include <deps/player.hpp>
#include <holm/holm.hpp>
#include <stdexcept>

#include "renderer.hpp"
#include "text/fonts.hpp"
#include "transitions.hpp"

namespace {

void check_options(const Options& options) {
  const auto require = [](bool holds, const std::string& rule) {
    if (!holds) throw std::invalid_argument(rule + "; change it in [options.renderer]");
  };
  const auto fits = [](int side) { return side >= 1 && side <= 8192; };
  require(fits(options.width) && fits(options.height), "width and height are from 1 to 8192");
  require(options.shadow_size <= 8192, "shadow_size is at most 8192");
  require(options.samples == 0 || (std::has_single_bit(options.samples) && options.samples <= 8),
          "samples is 1, 2, 4 or 8");
  require(Quality::is_known(options.quality), R"(quality is "auto", "low", "medium" or "high")");
}

/// A system that calls fn(inputs, more...).
template <class... More, class Fn>
auto with_scene_inputs(Fn fn) {
  return [fn](holm::Context& ctx, DrawnMeshes meshes, Drawn<const Camera> cameras,
              Drawn<const Sun> suns, Drawn<const PointLight> point_lights,
              Drawn<const SpotLight> spot_lights, Drawn<const Sprite> sprites,
              Drawn<const Text> texts, DrawnParticles particles, Drawn<const TileLayer> tile_layers,
              holm::Query<const TileSet> tile_sets, holm::Query<const TileChunk> tile_chunks,
              Drawn<const Parallax> parallaxes, holm::Query<holm::With<Snap>> snapped,
              std::span<const holm::UntypedQuery> queries, holm::UntypedResources resources,
              holm::Resource<const Environment> environment,
              holm::Resource<const deps::player::JoinedAs> joined_as, More... more) {
    fn(SceneInputs{ctx, meshes, cameras, suns, point_lights, spot_lights, sprites, texts, particles,
                   tile_layers, tile_sets, tile_chunks, parallaxes, snapped, queries, resources,
                   *environment, joined_as->number},
       more...);
  };
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const Options& options = plugin.options<Options>();
  check_options(options);
  // It outlives main(), since its thread may be in the driver when the process is told to leave.
  static Renderer& renderer = *new Renderer(plugin);
  holm::SystemOptions on_request{.tick = holm::Manual()};
  renderer.shaders.add_terms(on_request);
  holm::SystemOptions in_each_frame{.tick = holm::Frame(), .stage = "render"};
  renderer.shaders.add_terms(in_each_frame);
  // Tracking changes costs every system that moves things, and only a window gains by it.
  if (!plugin.headless()) MeshExtractor::add_terms(renderer.shaders, in_each_frame);

  plugin.create([](holm::Resource<const Screen> screen) {
    Fonts::list_system_fonts();
    renderer.open(*screen);
  });
  plugin.reset([] { renderer.forget_world(); });  // The window stays.
  plugin.unload([] { renderer.unload(); });
  plugin.start([](holm::Resource<Screen> screen) { renderer.sync_screen(*screen); });
  plugin.backend([](holm::NextFrame& frame) { renderer.next_frame(frame); });

  declare_transitions(plugin, renderer);
  plugin.system(
      "draw", in_each_frame,
      with_scene_inputs<holm::Reader<Draw>, holm::Reader<Line>, holm::Reader<DebugShape>,
                        holm::Resource<DebugUse>, holm::Resource<const Window>,
                        holm::Resource<Screen>, holm::Resource<Statistics>,
                        holm::Query<holm::Changed<TileChunk>>>(
          [](const SceneInputs& inputs, auto draws, auto lines, auto shapes, auto debug_use,
             auto window, auto screen, auto statistics, auto changed_chunks) {
            changed_chunks.each([](holm::Entity chunk) { renderer.note_changed_chunk(chunk); });
            renderer.sync_screen(*screen);
            renderer.debug.update(inputs.ctx.tick(), lines, shapes, *debug_use);
            renderer.show(inputs, draws, *window);
            renderer.report(*statistics);
          }));

  plugin.system("end_debug_tick",
                {.stage = "placement",
                 .after = {"transform.place"},
                 .when = {holm::Is(&DebugUse::has_begun, true)},
                 .attributes = {{"local"}}},
                DebugDrawing::mark_end_of_tick);

  plugin.system(
      "screenshot", on_request,
      with_scene_inputs<const Screenshot&>([](const SceneInputs& inputs, const Screenshot& wanted) {
        const holm::Answer<> taken = renderer.screenshot(inputs, wanted.path.str());
        if (!taken) inputs.ctx.refuse(taken.reason());
      }));

  plugin.system("measure", {.tick = holm::Manual()},
                [&options](const Passage& passage, holm::Context& ctx) {
                  static Fonts fonts(options.font.str(), Fonts::Errors::kIgnored);
                  if (ctx.argument_index() == 0) fonts.refresh();
                  if (!(passage.size > 0)) return Extent{};
                  const TextLayout& layout =
                      fonts.lay_out(passage.text, passage.width / passage.size, passage.bold);
                  return Extent{layout.width * passage.size, layout.height * passage.size};
                });

  plugin.dispose(on_request, with_scene_inputs([](const SceneInputs& inputs) {
                   if (const char* path = std::getenv("HOLM_SCREENSHOT")) {
                     const holm::Answer<> taken = renderer.screenshot(inputs, path);
                     if (!taken) std::printf("%s\n", taken.reason().c_str());
                   }
                   renderer.close();
                 }));
}
