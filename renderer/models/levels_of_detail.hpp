#pragma once

#include "models/model.hpp"

/// Gives each part of a measured model simpler levels, which use the vertices that it has.
void add_levels_of_detail(Model& model);
