// The shaders of meshes. Their streams are the instances, the vertices, and perhaps the bindings.
#pragma once

#include "gpu/pipelines.hpp"

/// With shaders that are made from mesh.vert and mesh.frag.
gpu::Program mesh_program(gpu::Code vertex, gpu::Code fragment, bool is_posed);

const gpu::Program& shaded_program(bool is_posed);
const gpu::Program& depth_program(bool is_posed, bool is_masked);
