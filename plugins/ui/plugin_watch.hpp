#pragma once

#include "types.hpp"

/// Gives `plugins` the latest status, and has a thread fetch another now and then.
void watch_plugins(Plugins& plugins);
