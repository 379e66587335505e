// glTF files for the reader's tests and its fuzzer.
#pragma once

#include <json/value.h>

#include <string>
#include <vector>

#include "libs/gltf/model.hpp"

namespace holm::gltf {

Json::Value json_of(std::string text);

struct Sample {
  Json::Value json = json_of(R"({"asset": {"version": "2.0"}, "buffers": [{}]})");
  std::string data;

  int add_view(const std::string& bytes);
  template <class Number>
  int add_accessor(const std::vector<Number>& numbers, int component_type, const char* type,
                   int count) {
    Json::Value accessor;
    accessor["bufferView"] =
        add_view({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
    accessor["componentType"] = component_type;
    accessor["type"] = type;
    accessor["count"] = count;
    json["accessors"].append(accessor);
    return static_cast<int>(json["accessors"].size()) - 1;
  }
  Json::Value& primitive() { return json["meshes"][0]["primitives"][0]; }

  [[nodiscard]] std::string glb() const;
};

/// A triangle with a skin of six joints, a sparse morph target, a material and a clip.
Sample rigged_triangle();
/// The same with its positions in a compressed form only.
Sample with_draco(Sample sample);
Sample with_meshopt(Sample sample);

/// Which promise of model.hpp it breaks; empty if none.
std::string broken_invariant(const Model& model);

}  // namespace holm::gltf
