#include "kernel/os/process/this_process.hpp"

#include <sys/resource.h>

#include <fstream>

namespace holm::os {

bool is_input_a_terminal() { return ::isatty(kStandardInput) != 0; }

void raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

void keep_shared_memory_out_of_core_dumps() {
  constexpr unsigned kSharedMappings = 0b1010;
  constexpr const char* kFilter = "/proc/self/coredump_filter";
  unsigned filter = 0;
  if (std::ifstream(kFilter) >> std::hex >> filter)
    std::ofstream(kFilter) << (filter & ~kSharedMappings);
}

}  // namespace holm::os
