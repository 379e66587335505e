#include "tools/os/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

#include "tools/os/error.hpp"

namespace holm::tools {

Descriptor Descriptor::open(const fs::path& path, int flags) {
  return Descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0666));
}

std::optional<std::string> Descriptor::read(std::size_t limit) const {
  std::string bytes;
  std::array<char, 1U << 16U> block;
  while (bytes.size() <= limit) {
    const ssize_t size = ::read(get(), block.data(), block.size());
    if (size == 0) break;
    if (size < 0 && errno != EINTR) return std::nullopt;
    if (size > 0) bytes.append(block.data(), size);
  }
  return bytes;
}

std::optional<fs::path> Descriptor::present_path() const {
  const fs::path link = "/proc/self/fd/" + std::to_string(get());
  std::error_code error;
  fs::path path = fs::read_symlink(link, error);
  if (!fs::equivalent(link, path, error)) return std::nullopt;
  return path;
}

bool Descriptor::try_lock(int operation) const {
  while (::flock(get(), operation) != 0) {
    if (errno == EWOULDBLOCK) return false;
    if (errno != EINTR) throw os_error("cannot lock a file in a build folder");
  }
  return true;
}

void Descriptor::lock(int operation) const { static_cast<void>(try_lock(operation & ~LOCK_NB)); }

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(descriptor, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) bytes.remove_prefix(size);
  }
  return true;
}

std::optional<std::string> read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file = Descriptor::open(path, O_RDONLY);
  return file ? file.read(limit) : std::nullopt;
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (read_file(path) == bytes) return;
  fs::create_directories(path.parent_path());
  const Descriptor file = Descriptor::open(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (!file || !write_all(file.get(), bytes)) throw os_error("cannot write " + path.string());
}

fs::path shorten(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

}  // namespace holm::tools
