#include "kernel/os/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "kernel/os/io.hpp"

namespace holm::os {

OpenFolder::OpenFolder(const std::string& path)
    : folder_(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {}

std::optional<std::string> OpenFolder::moved_from(const std::string& path) const {
  const std::filesystem::path link = shared_path(folder_);
  std::error_code error;
  if (equivalent(link, path, error)) return std::nullopt;
  const std::filesystem::path present = read_symlink(link, error);
  if (!equivalent(link, present, error)) return std::nullopt;
  return present;
}

FolderLock::FolderLock(const std::string& path)
    : folder_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  ::flock(folder_.get(), LOCK_SH | LOCK_NB);
}

bool FolderLock::was_deleted() const {
  struct stat status{};
  return ::fstat(folder_.get(), &status) == 0 && status.st_nlink == 0;
}

}  // namespace holm::os
