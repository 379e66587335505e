#pragma once

#include "models/model.hpp"
#include "scene/mesh_block.hpp"

/// Throws std::runtime_error if its lists do not fit together.
Model make_generated_model(const GeometryData& geometry);
