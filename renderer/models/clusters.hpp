#pragma once

#include "models/model.hpp"

/// Sorts the triangles of a large model by where they are, and notes the bounds of each
/// stretch. So of a level that is one model, only what is in sight is drawn.
void add_clusters(Model& model);
