// What a glTF node is in a scene, apart from its extras.
#pragma once

#include <json/value.h>

#include "libs/gltf/model.hpp"

namespace holm::tools {

Json::Value transform_component(const gltf::LocalTransform& rest);
Json::Value camera_component(const gltf::Camera& camera);

/// What the intensities of a file's lights are multiplied by.
double light_unit(const std::vector<gltf::Light>& lights);
const char* light_type(const gltf::Light& light);
Json::Value light_component(const gltf::Light& light, double unit);

}  // namespace holm::tools
