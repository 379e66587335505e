// On a fatal signal, prints what was running and the stack, and then dies by that signal.
#pragma once

#include <cstdint>

namespace holm::detail {

/// Costs a few system calls: debug information is read only after a crash. The names given to these
/// functions must last as long as the process.
void install_crash_handler(const char* package);

/// Lets the calling thread report an overflow of its own stack.
void install_signal_stack();

/// `system` is "package.system".
void set_running_system(const char* system, std::uint64_t tick);
void clear_running_system();

}  // namespace holm::detail
