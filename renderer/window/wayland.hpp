#pragma once

/// Whether $WAYLAND_DISPLAY names a compositor that has a seat, for input. SDL before 2.30 crashes
/// as it starts on one that has none.
bool has_wayland_seat();
