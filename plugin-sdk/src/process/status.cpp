#include "holm/process/status.hpp"

#include "process/connection.hpp"
#include "process/globals.hpp"

namespace holm {

Answer<GameStatus> game_status() { return detail::process_connection().status(); }

}  // namespace holm
