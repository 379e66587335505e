#include "scene/scene_extractor.hpp"

#include <chrono>
#include <unordered_map>

#include "scene/camera_choice.hpp"

namespace {

void extract_parallaxes(const SceneInputs& inputs, Scene& scene) {
  inputs.parallaxes.each([&](holm::Entity entity, const Transform& own,
                             const deps::transform::Global* global, const Parallax& parallax) {
    glm::vec3 origin(parallax.origin[0], parallax.origin[1], 0);
    if (global != nullptr) {
      const glm::vec3 from_entity = transform::Pose::of(own).localise(origin);
      origin = (transform::Pose::of(*global) * transform::Pose{from_entity}).position;
    }
    scene.parallaxes[entity] = {
        tiles::vec(parallax.factor), origin, {parallax.repeat[0], parallax.repeat[1]}};
  });
}

}  // namespace

Scene SceneExtractor::extract(const SceneInputs& inputs, float fraction) {
  const auto begun = std::chrono::steady_clock::now();
  const std::uint64_t tick = inputs.ctx.tick();
  if (last_.tick > tick) forget();
  if (last_.tick != tick) std::swap(last_, earlier_);
  last_.tick = tick;

  Scene scene{.tick = tick,
              .fraction = fraction,
              .time = std::max(static_cast<double>(tick) - 1 + fraction, 0.0) / tick_rate_,
              .environment = inputs.environment};
  scene.sky_image = std::exchange(scene.environment.sky_image, {}).str();
  if (earlier_.tick) {
    // A frame may have had several ticks, and the picture is within the last of them.
    const auto ticks = static_cast<float>(tick - *earlier_.tick);
    scene.blend = (ticks - 1 + fraction) / ticks;
    scene.teleport_distance = options_.longest_glide * ticks;
  }
  meshes_.extract(inputs, scene);
  extract_others(inputs, scene);
  extract_tiles(inputs, scene);
  extract_parallaxes(inputs, scene);
  scene.particles = extract_particles(inputs.particles, fraction);
  scene.screen_shaders = shaders_.screen_values(inputs.queries, inputs.resources);
  const std::chrono::duration<float, std::milli> spent = std::chrono::steady_clock::now() - begun;
  scene.extract_ms = spent.count();
  return scene;
}

void SceneExtractor::forget() {
  meshes_.forget();
  tile_grids = {};
  last_ = earlier_ = {};
}

template <class Component, class Keep>
void SceneExtractor::extract_each(const SceneInputs& inputs, Drawn<const Component> query,
                                  Keep keep) {
  query.each([&](holm::Entity entity, const Transform& own, const deps::transform::Global* global,
                 const Component& component) {
    const Transform transform = transform::placed(own, global);
    const std::uint32_t index = entity.index();
    const std::uint32_t before = index < earlier_.positions.size() ? earlier_.positions[index] : 0;
    const bool interpolates = before < earlier_.transforms.size() &&
                              earlier_.transforms[before].first == entity &&
                              !inputs.snapped.contains(entity);
    if (index >= last_.positions.size()) last_.positions.resize(index + 4096);
    last_.positions[index] = last_.transforms.size();
    last_.transforms.emplace_back(entity, transform);
    keep(Interpolated<Component>{interpolates ? earlier_.transforms[before].second : transform,
                                 transform, component, 0, entity});
  });
}

void SceneExtractor::extract_others(const SceneInputs& inputs, Scene& scene) {
  last_.transforms.clear();
  std::unordered_map<std::string_view, std::uint32_t> strings{{"", 0}};
  const auto move_out = [&](holm::String& text) {
    const auto [known, is_new] = strings.try_emplace(text.view(), scene.strings.size());
    if (is_new) scene.strings.push_back(text.str());
    text = {};
    return known->second;
  };

  extract_each<Camera>(inputs, inputs.cameras, [&](Interpolated<Camera> each) {
    each.string = move_out(each.component.target);
    scene.cameras.push_back(each);
  });
  const bool is_client = inputs.joined_as != 0;
  choose_cameras(scene, is_client ? inputs.joined_as : options_.player, is_client);
  extract_each<Sun>(inputs, inputs.suns, [&](const Interpolated<Sun>& each) {
    if (!scene.sun || each.component.intensity > scene.sun->component.intensity) scene.sun = each;
  });
  extract_each<PointLight>(inputs, inputs.point_lights,
                           [&](const auto& each) { scene.point_lights.push_back(each); });
  extract_each<SpotLight>(inputs, inputs.spot_lights,
                          [&](const auto& each) { scene.spot_lights.push_back(each); });
  scene.sprites.reserve(inputs.sprites.count());
  extract_each<Sprite>(inputs, inputs.sprites, [&](Interpolated<Sprite> each) {
    each.string = move_out(each.component.image);
    scene.sprites.push_back(each);
  });
  extract_each<Text>(inputs, inputs.texts, [&](Interpolated<Text> each) {
    each.string = move_out(each.component.text);
    scene.texts.push_back(each);
  });
}

void SceneExtractor::extract_tiles(const SceneInputs& inputs, Scene& scene) {
  tile_grids.update(inputs.tile_chunks);
  scene.has_tile_sets = !inputs.tile_sets.empty();
  std::unordered_map<const TileSet*, std::shared_ptr<const TileSetCopy>> copies;
  extract_each<TileLayer>(inputs, inputs.tile_layers, [&](const Interpolated<TileLayer>& each) {
    const TileSet* set = inputs.tile_sets.get(each.component.tile_set);
    const std::shared_ptr<const TileGrid> grid = tile_grids.of(each.entity);
    if (set == nullptr || !grid) return;
    std::shared_ptr<const TileSetCopy>& copy = copies[set];
    if (!copy) copy = std::make_shared<TileSetCopy>(*set, scene.tick * 1000 / tick_rate_);
    scene.tile_layers.push_back({each, copy, grid});
  });
}
