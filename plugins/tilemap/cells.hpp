#pragma once

#include "fields.hpp"

/// The manual systems that read and set tiles. `types` must last as long as the process.
void declare_cell_systems(holm::Plugin& plugin, const ComponentTypes& types);
