// The built-in shapes. All but the capsule, which is twice as high, fit a cube with sides of 1.
#pragma once

#include "models/model.hpp"
#include "types/meshes.hpp"

Model make_shape(Shape shape);
