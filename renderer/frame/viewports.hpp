// Where cameras draw.
#pragma once

#include <map>

#include "scene/scene.hpp"

/// Viewports that meet share an edge. The result may be empty.
VkRect2D area_of(const Camera& camera, VkExtent2D screen);
/// The size of each image that the scene's cameras draw, by its name.
std::map<std::string, VkExtent2D> targets_of(const Scene& scene);
VkExtent2D scaled(VkExtent2D size, float scale);
