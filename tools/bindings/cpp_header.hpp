#pragma once

#include <string>

namespace holm::v1 {
class Declarations;
}

namespace holm::tools {

/// The text of <deps/PACKAGE.hpp>: the package's types in the namespace deps::PACKAGE, with the
/// same layout and defaults, whatever language declared them. The kernel has accepted them. Each
/// manual system gets a holm::Call of its own name.
///
/// A '-' in the package's name becomes '_', and a name that C++ reserves gains a final '_'.
std::string cpp_header(const v1::Declarations& declarations);

}  // namespace holm::tools
