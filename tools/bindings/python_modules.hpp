// The Python package `deps`: a module for each dependency, with its types and manual systems.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace holm::v1 {
class Declarations;
}  // namespace holm::v1

namespace holm::tools {

/// Text by file name. Each of `packages` comes after those that it needs.
std::map<std::string, std::string> python_modules(
    const std::vector<const v1::Declarations*>& packages);

}  // namespace holm::tools
