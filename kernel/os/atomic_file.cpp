#include "kernel/os/atomic_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "kernel/os/io.hpp"

namespace holm::os {

namespace fs = std::filesystem;

AtomicFile::~AtomicFile() {
  if (has_name_) ::unlink(part_.c_str());
}

absl::Status AtomicFile::open() {
  // A rename would replace a link, or a device, rather than write to it.
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path_), error);
  if (!error && (!target_.has_filename() ||
                 (fs::exists(target_, error) && !fs::is_regular_file(target_, error))))
    return absl::FailedPreconditionError("cannot write " + path_ + ": it is not a plain file");
  if (!error) fs::create_directories(target_.parent_path(), error);
  errno = error.value();
  if (error) return file_error("write", path_);

  remove_abandoned_parts();
  part_ = absl::StrCat(target_.string(), ".", ::getpid(), ".part");
  constexpr int kFlags = O_WRONLY | O_CLOEXEC;
  file_ = Descriptor(::open(target_.parent_path().c_str(), kFlags | O_TMPFILE, 0666));
  if (file_.get() < 0) {
    file_ = Descriptor(::open(part_.c_str(), kFlags | O_CREAT | O_TRUNC, 0666));
    if (file_.get() < 0) return file_error("write", path_);
    has_name_ = true;
  }
  ::flock(file_.get(), LOCK_EX);
  return absl::OkStatus();
}

// A part that is being written is locked.
void AtomicFile::remove_abandoned_parts() const {
  std::error_code error;
  for (fs::directory_iterator entry(target_.parent_path(), error), end; entry != end;
       entry.increment(error)) {
    absl::string_view middle = entry->path().native();
    if (unsigned pid = 0; !absl::ConsumePrefix(&middle, target_.string() + ".") ||
                          !absl::ConsumeSuffix(&middle, ".part") || !absl::SimpleAtoi(middle, &pid))
      continue;
    const Descriptor part(::open(entry->path().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (::flock(part.get(), LOCK_EX | LOCK_NB) == 0) ::unlink(entry->path().c_str());
  }
}

absl::Status AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
    if (count < 0) return file_error("write", path_);
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status AtomicFile::commit() {
  if (::fsync(file_.get()) != 0) return file_error("write", path_);
  const std::string self = absl::StrCat("/proc/self/fd/", file_.get());
  if (!has_name_ &&
      ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, part_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    return file_error("write", path_);
  has_name_ = ::rename(part_.c_str(), target_.c_str()) != 0;
  if (has_name_) return file_error("write", path_);
  const Descriptor folder(::open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::fsync(folder.get());
  return absl::OkStatus();
}

}  // namespace holm::os
