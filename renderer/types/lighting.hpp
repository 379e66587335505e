// Lights, the sky, and what is done to the whole picture.
#pragma once

#include "types/colors.hpp"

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
  bool casts_shadow = true;
};
HOLM_COMPONENT(PointLight, color, intensity, range, casts_shadow);
HOLM_ATTRIBUTE(PointLight, "replicated");

struct SpotLight {
  Rgb color = {1, 1, 1};
  float intensity = 16;
  float range = 20;
  float angle = 35;        ///< From its axis to where it ends, in degrees.
  float inner_angle = 25;  ///< To where it begins to fade.
  bool casts_shadow = true;
};
HOLM_COMPONENT(SpotLight, color, intensity, range, angle, inner_angle, casts_shadow);
HOLM_ATTRIBUTE(SpotLight, "replicated");

enum class ToneMapping : std::uint8_t { neutral, aces, agx, reinhard, none };
HOLM_ENUM(ToneMapping, neutral, aces, agx, reinhard, none);

struct Environment {
  Rgb sky = {0.33F, 0.55F, 0.87F};
  Rgb horizon = {0.78F, 0.86F, 0.94F};
  Rgb ambient = {0.52F, 0.56F, 0.64F};
  float fog = 0;  ///< The distance at which all has the horizon's colour; 0 for none.
  float exposure = 1;
  holm::String sky_image = {};  ///< A panorama, in place of `sky` and `ambient`.
  float sky_rotation = 0;       ///< About Y, in degrees.
  float sky_light = 1;          ///< How strongly the panorama lights the scene.
  float bloom = 0;
  float bloom_threshold = 1;
  ToneMapping tone_mapping = ToneMapping::neutral;
  float vignette = 0;
  Rgb vignette_color = {0, 0, 0};
  float occlusion = 0;
  float occlusion_radius = 0.8F;
};
HOLM_RESOURCE(Environment, sky, horizon, ambient, fog, exposure, sky_image, sky_rotation, sky_light,
              bloom, bloom_threshold, tone_mapping, vignette, vignette_color, occlusion,
              occlusion_radius);
HOLM_ATTRIBUTE(Environment, "replicated");
