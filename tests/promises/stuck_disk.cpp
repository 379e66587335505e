// For LD_PRELOAD. If the folder $STUCK_DISK has the file "stuck", fsync takes it and never returns.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

extern "C" int fsync(int fd) {
  const char* const folder = std::getenv("STUCK_DISK");
  if (folder != nullptr && ::unlink((std::string(folder) + "/stuck").c_str()) == 0) {
    while (true) ::pause();
  }
  return static_cast<int>(::syscall(SYS_fsync, fd));
}
