// What the package shows to others. docs/graphics.md describes it. Colours are sRGB, from 0 to 1.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

using Rgb = std::array<float, 3>;
using Rgba = std::array<float, 4>;

struct Options {
  std::uint16_t width = 1280;
  std::uint16_t height = 720;
  bool vsync = true;
  std::uint8_t samples = 4;  ///< For each pixel.
  std::uint16_t shadow_size = 2048;
  float longest_glide = 4;  ///< What moves further in a tick is shown to jump.
  holm::String font = "DejaVu Sans";
  std::uint32_t player = 1;  ///< Who has the keyboard, the mouse and the camera.
  bool validate = false;
};
HOLM_OPTIONS(Options, width, height, vsync, samples, shadow_size, longest_glide, font, player,
             validate);

enum class Projection : std::uint8_t { perspective, orthographic };
HOLM_ENUM(Projection, perspective, orthographic);

struct Camera {
  Projection projection = Projection::perspective;
  float fov = 60;     ///< From the bottom to the top, in degrees.
  float height = 10;  ///< Of what an orthographic one sees.
  float near = 0.1F;
  float far = 1000;
  std::int32_t priority = 0;
  std::uint32_t player = 0;  ///< 0 is every player.
};
HOLM_COMPONENT(Camera, projection, fov, height, near, far, priority, player);
HOLM_ATTRIBUTE(Camera, "replicated");

struct Sun {
  Rgb color = {1, 0.97F, 0.92F};
  float intensity = 1;
  float shadow_distance = 40;  ///< From the camera; 0 for no shadows.
};
HOLM_COMPONENT(Sun, color, intensity, shadow_distance);
HOLM_ATTRIBUTE(Sun, "replicated");

struct PointLight {
  Rgb color = {1, 1, 1};
  float intensity = 4;  ///< As a sun's, at a distance of 1.
  float range = 10;
};
HOLM_COMPONENT(PointLight, color, intensity, range);
HOLM_ATTRIBUTE(PointLight, "replicated");

struct Environment {
  Rgb sky = {0.33F, 0.55F, 0.87F};
  Rgb horizon = {0.78F, 0.86F, 0.94F};
  Rgb ambient = {0.52F, 0.56F, 0.64F};
  float fog = 0;  ///< The distance at which all has the horizon's colour; 0 for none.
  float exposure = 1;
};
HOLM_RESOURCE(Environment, sky, horizon, ambient, fog, exposure);
HOLM_ATTRIBUTE(Environment, "replicated");

enum class Shape : std::uint8_t { cube, sphere, cylinder, cone, capsule, plane, torus, triangle };
HOLM_ENUM(Shape, cube, sphere, cylinder, cone, capsule, plane, torus, triangle);

struct Mesh {
  Shape shape = Shape::cube;
  bool casts_shadow = true;
  holm::String model = {};  ///< A glTF file, in place of the shape.
};
HOLM_COMPONENT(Mesh, shape, casts_shadow, model);
HOLM_ATTRIBUTE(Mesh, "replicated");

struct Material {
  Rgba color = {1, 1, 1, 1};
  float metallic = 0;
  float roughness = 0.7F;
  float emission = 0;
  float tiling = 1;
  holm::String texture = {};
  bool unlit = false;
};
HOLM_COMPONENT(Material, color, metallic, roughness, emission, tiling, texture, unlit);
HOLM_ATTRIBUTE(Material, "replicated");

struct Sprite {
  holm::String image = {};  ///< With none, it is a plain square.
  Rgba color = {1, 1, 1, 1};
  std::array<float, 4> region = {0, 0, 1, 1};  ///< Left, top, width and height, as fractions.
  std::int32_t layer = 0;
  bool billboard = false;
  bool additive = false;
  bool pixelated = false;
};
HOLM_COMPONENT(Sprite, image, color, region, layer, billboard, additive, pixelated);
HOLM_ATTRIBUTE(Sprite, "replicated");

struct Text {
  holm::String text = {};
  Rgba color = {1, 1, 1, 1};
  float size = 0.5F;
  std::int32_t layer = 0;
  bool bold = false;
  bool billboard = true;
};
HOLM_COMPONENT(Text, text, color, size, layer, bold, billboard);
HOLM_ATTRIBUTE(Text, "replicated");

struct Hidden {};
HOLM_COMPONENT(Hidden);
HOLM_ATTRIBUTE(Hidden, "replicated");

/// It is shown where it is, and not between two ticks. That suits what a frame system moves.
struct Snap {};
HOLM_COMPONENT(Snap);

/// A box, an image or a text over the scene, for one frame. The screen is 720 points high.
struct Draw {
  std::array<float, 2> anchor = {};  ///< Where x and y count from, as fractions of the screen.
  float x = 0;
  float y = 0;      ///< Downwards.
  float width = 0;  ///< A text wraps here, unless it is 0.
  float height = 0;
  Rgba color = {1, 1, 1, 1};
  float radius = 0;  ///< Of the corners.
  holm::String image = {};
  holm::String text = {};
  float size = 20;
  float align = 0;  ///< 0 is left, 0.5 centred and 1 right.
  bool bold = false;
  std::int32_t layer = 0;
};
HOLM_EVENT(Draw, anchor, x, y, width, height, color, radius, image, text, size, align, bold, layer);
HOLM_TRANSIENT(Draw);

struct Passage {
  holm::String text = {};
  float size = 20;
  float width = 0;
  bool bold = false;
};
HOLM_MESSAGE(Passage, text, size, width, bold);

struct Extent {
  float width = 0;
  float height = 0;
};
HOLM_MESSAGE(Extent, width, height);

struct Screenshot {
  holm::String path = "screenshot.png";
};
HOLM_MESSAGE(Screenshot, path);

/// What the game wants of the window.
struct Window {
  holm::String title = {};  ///< By default, the name of the game's folder.
  bool fullscreen = false;
  bool capture_mouse = false;  ///< It is let go while the game is paused.
};
HOLM_RESOURCE(Window, title, fullscreen, capture_mouse);

/// What the window is like, in pixels. It comes by a post, so a recording has it.
struct Screen {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool has_window = false;
  std::int32_t x = 0;
  std::int32_t y = 0;

  bool operator==(const Screen&) const = default;
};
HOLM_RESOURCE(Screen, width, height, has_window, x, y);
HOLM_TRANSIENT(Screen);

/// Of the last picture.
struct Statistics {
  holm::String device = {};
  std::uint64_t pictures = 0;  ///< That this process has drawn.
  std::uint32_t draw_calls = 0;
  std::uint32_t meshes = 0;
  std::uint32_t visible_meshes = 0;
  float take_ms = 0;  ///< In the run.
  float draw_ms = 0;  ///< On the render thread.
};
HOLM_RESOURCE(Statistics, device, pictures, draw_calls, meshes, visible_meshes, take_ms, draw_ms);
HOLM_TRANSIENT(Statistics);
