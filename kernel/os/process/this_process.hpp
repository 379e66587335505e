// The kernel's own process, and what its plugins inherit from it.
#pragma once

#include <unistd.h>

namespace holm::os {

inline constexpr int kStandardInput = STDIN_FILENO;

bool is_input_a_terminal();

/// Every type takes up to two descriptors, and every plugin about ten.
void raise_descriptor_limit();
/// A dump would read every page of the segments, and so take seconds and a GiB.
void keep_shared_memory_out_of_core_dumps();

}  // namespace holm::os
