#include "kernel/os/io.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>

#include "absl/strings/str_cat.h"

namespace holm::os {

Pipe::Pipe(Mode mode) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC | (mode == Mode::kNonBlocking ? O_NONBLOCK : 0)), "pipe");
  read = Descriptor(ends[0]);
  write = Descriptor(ends[1]);
}

std::optional<std::size_t> read_some(const Descriptor& file, std::span<char> room) {
  const ssize_t count = ::read(file.get(), room.data(), room.size());
  return count < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(count));
}

std::size_t write_some(const Descriptor& file, std::string_view bytes) {
  const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
  return count < 0 ? 0 : static_cast<std::size_t>(count);
}

void write_all(StandardStream stream, std::string_view text) {
  const auto descriptor = static_cast<int>(stream);
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd writable{descriptor, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else {
      return;
    }
  }
}

std::string shared_path(const Descriptor& file) {
  return absl::StrCat("/proc/", ::getpid(), "/fd/", file.get());
}

absl::Status file_error(const char* verb, const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  // Not UNAVAILABLE, which tells a tool that the game has ended.
  return absl::FailedPreconditionError(absl::StrCat("cannot ", verb, " ", path, ": ", cause));
}

}  // namespace holm::os
