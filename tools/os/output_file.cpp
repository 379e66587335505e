#include "tools/os/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

int standard_stream(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open = {};
    if (::fstat(stream, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino) {
      return stream;
    }
  }
  return -1;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  if (path == "-") {
    stream_ = STDOUT_FILENO;
    return;
  }
  if (struct stat file = {}; ::stat(path.c_str(), &file) == 0) {
    stream_ = standard_stream(file);
    if (stream_ >= 0) return;
    if (S_ISDIR(file.st_mode)) fail(EISDIR);
    if (::access(path.c_str(), W_OK) != 0) fail(errno);
    // An open file with no name left, reached through /dev/fd, cannot be renamed over either.
    if (!S_ISREG(file.st_mode) || file.st_nlink == 0) return;
  } else if (errno != ENOENT) {
    fail(errno);
  }
  if (!path.has_filename()) fail(EISDIR);
  target_ = fs::weakly_canonical(fs::absolute(path));
  folder_.emplace(target_.parent_path());
  if (!Descriptor::open(temporary(), O_WRONLY | O_CREAT)) fail(errno);
  ::unlink(temporary().c_str());
}

void OutputFile::write(std::string_view bytes) const {
  if (stream_ >= 0) {
    if (!write_all(stream_, bytes)) fail(errno);
    return;
  }
  if (target_.empty()) {
    const Descriptor file = Descriptor::open(path_, O_WRONLY | O_TRUNC);
    if (!file || !write_all(file.get(), bytes)) fail(errno);
    return;
  }
  const Descriptor file = Descriptor::open(temporary(), O_WRONLY | O_CREAT | O_TRUNC);
  if (!file) fail(errno);
  const fs::path target = beside_target(target_.filename());
  if (struct stat old = {}; ::stat(target.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode);
  if (!write_all(file.get(), bytes) || ::rename(temporary().c_str(), target.c_str()) != 0) {
    const int number = errno;
    ::unlink(temporary().c_str());
    fail(number);
  }
}

bool OutputFile::replaces(const fs::path& other) const {
  if (target_.empty() || other == "-") return false;
  std::error_code ignored;
  return fs::equivalent(target_, other, ignored) ||
         target_ == fs::weakly_canonical(fs::absolute(other), ignored);
}

fs::path OutputFile::beside_target(const fs::path& name) const {
  return (folder_ ? folder_->path() : target_.parent_path()) / name;
}

fs::path OutputFile::temporary() const {
  return beside_target(".holm-" + std::to_string(::getpid()) + ".tmp");
}

void OutputFile::fail(int number) const {
  throw os_error("cannot write " + (path_ == "-" ? "the output" : path_.string()), number);
}

}  // namespace holm::tools
