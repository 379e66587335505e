#pragma once

namespace holm::v1 {
class System;
}

namespace holm::detail {

class Catalogue;
struct System;

/// Tells the kernel of a system.
void declare_system(const System& system, const Catalogue& catalogue, v1::System& message);

}  // namespace holm::detail
