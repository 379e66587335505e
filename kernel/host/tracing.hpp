// What /proc says of a process that a debugger may hold.
#pragma once

#include <sys/types.h>

namespace holm::kernel {

/// Whether something is attached to it with ptrace.
bool has_tracer(pid_t pid);

/// After SIGKILL: returns once none of its threads can run again. A traced process cannot be waited
/// for in the usual way until its debugger lets go of it.
void await_stillness(pid_t pid);

}  // namespace holm::kernel
