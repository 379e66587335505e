// A spare process waits here. A library's constructors run before the program's, so nothing of the
// plugin's own has run yet, not even for its globals.
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace holm::detail {
namespace {

[[gnu::constructor]] void wait_if_spare() {
  if (std::getenv("HOLM_SPARE") == nullptr) return;
  unsetenv("HOLM_SPARE");
  char byte = 0;
  if (TEMP_FAILURE_RETRY(read(STDIN_FILENO, &byte, 1)) != 1) _exit(0);
}

}  // namespace
}  // namespace holm::detail
