// The event at a sound's end. Its tick follows from the file and the pitch, and never from a
// device.
#pragma once

#include <holm/holm.hpp>

void declare_endings(holm::Plugin& plugin);
