#pragma once

#include <map>
#include <string>

namespace holm::v1 {
class Declarations;
}

namespace holm::tools {

/// The source of the crate `deps`: a module for each of the packages, with its types in the same
/// layout and with the same defaults, whatever language declared them. The kernel has accepted
/// them. Each manual system gets a holm::Call of its own name. A package may have no declarations.
std::string rust_crate(const std::map<std::string, const v1::Declarations*>& packages);

}  // namespace holm::tools
