#include "frame/frame_renderer.hpp"

#include <algorithm>

#include "frame/viewports.hpp"
#include "loading/texture.hpp"
#include "passes/light_clusters.hpp"

namespace {

/// Whether a view can go straight to the screen, unless its edges are to be smoothed.
bool may_be_flat(const Frame& frame, const Lighting& lighting,
                 std::span<const BlendedItem> blended) {
  const Environment& environment = frame.scene.environment;
  const bool needs_light = environment.bloom > 0 || environment.vignette > 0 ||
                           (lighting.panorama != nullptr && !lighting.panorama->is_exact) ||
                           std::ranges::any_of(blended, &BlendedItem::needs_light);
  return frame.scene.mesh_count == 0 && !needs_light;
}

bool smooths_edges(const Frame& frame, const Camera& camera, std::span<const BlendedItem> blended) {
  return frame.quality.samples > 1 && !(camera.pixels_per_unit > 0) &&
         std::ranges::none_of(blended, &BlendedItem::prefers_encoded);
}

}  // namespace

gpu::Image& FrameRenderer::draw_picture(Frame& frame) {
  const Scene& scene = frame.scene;
  textures_.keep_targets(targets_of(scene));
  default_bindings_.bind(frame);
  if (scene.preloads) preload(frame, *scene.preloads);
  meshes_.set.prepare(frame);

  gpu::Image& picture =
      gpu::reuse_target(picture_, context_.device, scene.size, gpu::kPictureFormat);
  const auto first_on_screen = std::ranges::find(scene.cameras, 0U, &Interpolated<Camera>::string);
  if (first_on_screen->component.viewport != Camera().viewport) {
    const gpu::RenderPass black = frame.begin_pass({.color = &picture, .clear = {{{0, 0, 0, 1}}}});
  }
  views_.resize(scene.cameras.size());
  std::vector<ScreenView> on_screen;
  for (std::size_t i = 0; i < scene.cameras.size(); ++i) {
    const Interpolated<Camera>& camera = scene.cameras[i];
    gpu::Image& image =
        camera.string == 0 ? picture : textures_.target(scene.strings[camera.string]);
    const VkRect2D area =
        camera.string == 0 ? area_of(camera.component, scene.size) : VkRect2D{{}, image.size()};
    if (area.extent.width == 0 || area.extent.height == 0) continue;
    const View view = View::of_camera(scene, camera, area.extent);
    draw_view(frame, view, camera.component, views_[i], {image, area});
    if (camera.string == 0) on_screen.push_back({view, area});
  }

  const View screen = View::of_camera(scene, scene.cameras.back(), scene.size);
  gpu::Image& result = screen_shaders_.draw(frame, screen, picture);
  quads_.draw_overlay(frame, screen, on_screen, result);
  return result;
}

void FrameRenderer::draw_view(Frame& frame, const View& full, const Camera& camera,
                              ViewPasses& passes, const Destination& destination) {
  const bool scales = frame.scene.mesh_count > 0 && !(camera.pixels_per_unit > 0);
  const View view = full.with_size(scaled(full.size(), scales ? frame.quality.scale : 1));
  meshes_.look(frame, view);
  std::vector<BlendedItem> blended =
      collect_blended(frame, full, std::array<BlendedSource*, 2>{&meshes_, &particles_});
  Lighting lighting(frame.scene, view, panorama(frame.scene.sky_image));
  // A camera may see the image that it draws, so that one is never drawn to directly.
  const bool is_plain = &destination.image == &*picture_ && may_be_flat(frame, lighting, blended);
  quads_.blends_encoded = is_plain && frame.scene.has_tile_sets;
  blended =
      collect_blended(frame, full, std::array<BlendedSource*, 1>{&quads_}, std::move(blended));
  if (is_plain && !smooths_edges(frame, camera, blended)) {
    return draw_flat_scene(frame, view, lighting, blended, destination);
  }
  std::vector<BlendedItem> texts;
  if (view.pixels != full.pixels) texts = take_uncovered_texts(full, blended);

  if (meshes_.sees_any()) {
    sun_shadows_.draw(frame, view, meshes_, lighting);
    light_shadows_.draw(frame, view, meshes_, lighting);
    assign_light_clusters(frame, view, lighting);
    passes.occlusion.draw(frame, view, meshes_, lighting);
  }
  const gpu::Image& light = passes.scene.draw(frame, view, meshes_, lighting, blended);
  const gpu::Image* bloom = passes.bloom.draw(frame, light);
  passes.tone_mapping.draw(frame, light, bloom, destination);
  draw_sharp_texts(frame, full, texts, passes.scene.depth(), destination);
}

FrameRenderer::FrameRenderer(const gpu::Device& device, const Options& options, int shortage)
    : options_(options),
      shortage_(shortage),
      halvings_(std::max(shortage - 1, 0)),
      context_(device),
      pipelines_(device),
      textures_(context_, halvings_),
      shaders_(pipelines_),
      meshes_(context_, halvings_),
      quads_(options, halvings_),
      swapchain_(device, options.vsync) {}

const Panorama* FrameRenderer::panorama(const std::string& image) {
  if (image.empty()) return nullptr;
  return &panoramas_.find(image, [&](SourceFiles& sources) {
    const auto placeholder = [] { return PanoramaFile::of(Picture::placeholder()); };
    return Panorama(context_, sources.load("sky", image, PanoramaFile::read, placeholder),
                    halvings_);
  });
}

// Asking again for those that are loaded keeps them in their caches.
void FrameRenderer::preload(Frame& frame, Preloads& preloads) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(8);
  for (std::uint32_t i = 0; i < preloads.assets.size(); ++i) {
    const std::string& name = preloads.assets[i];
    std::string ending = std::filesystem::path(name).extension();
    std::ranges::transform(ending, ending.begin(),
                           [](unsigned char each) { return tolower(each); });
    if (ending == ".glb" || ending == ".gltf") {
      meshes_.set.models.preload(name);
    } else if (ending == ".hdr") {
      panorama(name);
    } else if (ending == ".png" || ending == ".jpg" || ending == ".jpeg") {
      // Nothing tells whether it is for a mesh or for a sprite.
      textures_.find(name);
      quads_.preload(frame, name);
    }
    if (i < preloads.done) continue;
    preloads.done = i + 1;
    if (std::chrono::steady_clock::now() > until) return;
  }
}

gpu::Image& FrameRenderer::record(const Scene& scene, const Quality& quality) {
  context_.begin();
  Frame frame{context_, pipelines_, textures_, shaders_, scene, quality};
  gpu::Image& picture = draw_picture(frame);
  counts = {frame.draw_calls, frame.visible_meshes, frame.triangles, quality};
  return picture;
}

void FrameRenderer::show(const Scene& scene, ResolutionScaler::Seconds refresh_period) {
  using Seconds = ResolutionScaler::Seconds;
  const gpu::Device& device = context_.device;
  const auto begun = std::chrono::steady_clock::now();
  Quality quality = Quality::choose(options_, device, false, shortage_ > 0);
  if (options_.quality == "auto") scaler_.apply(quality);
  gpu::Image& picture = record(scene, quality);
  context_.finish();
  // The rest of the period is for showing the picture.
  const Seconds period =
      std::max(refresh_period, Seconds(device.is_software() ? 1.0F / 30 : 1.0F / 60));
  scaler_.note(std::chrono::steady_clock::now() - begun, period * 0.8F, counts.triangles);
  swapchain_.present(context_, picture);
}

Picture FrameRenderer::screenshot(const Scene& scene) {
  return read_picture(
      context_, record(scene, Quality::choose(options_, context_.device, true, shortage_ > 0)));
}

void FrameRenderer::refresh_assets() {
  textures_.refresh();
  shaders_.refresh();
  panoramas_.refresh();
  meshes_.set.models.refresh();
  quads_.refresh();
}
