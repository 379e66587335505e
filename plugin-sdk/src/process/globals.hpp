// What the API reaches without a run: holm::post, holm::game_status and holm::Values.
#pragma once

namespace holm::detail {

class Catalogue;
class Connection;

/// Both must last as long as the process.
void set_process_globals(Connection& connection, const Catalogue& catalogue);

/// Any thread may call these. They throw std::logic_error before set_process_globals().
const Catalogue& process_catalogue();
Connection& process_connection();

}  // namespace holm::detail
