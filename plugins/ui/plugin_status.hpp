#pragma once

#include "types.hpp"

/// Gives `plugins` the latest status, and has a thread fetch another now and then.
void poll_plugin_status(Plugins& plugins);
