// What `holm install`, `holm build` and `holm update` print.
#pragma once

#include <string>

#include "tools/prepare/install.hpp"

namespace holm::tools {

inline Locking locking(bool locked) { return locked ? Locking::kLocked : Locking::kKeepUp; }

std::string install_summary(const InstalledGame& game);
std::string install_json(const InstalledGame& game);
std::string changes_json(const std::vector<LockChange>& changes);

}  // namespace holm::tools
