#include "process/pipes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "holm/v1/plugin.pb.h"

namespace holm::detail {
namespace {

using Length = std::uint32_t;

int open_pipe(const std::string& path, int mode) {
  const int pipe = ::open(path.c_str(), mode | O_CLOEXEC);
  if (pipe < 0) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
  return pipe;
}

}  // namespace

// Being a reader of its own pipe prevents SIGPIPE.
PipeStream::PipeStream(const v1::Shortcut& paths)
    : reading_(open_pipe(paths.to_plugin(), O_RDONLY)),
      writing_(open_pipe(paths.from_plugin(), O_RDWR)) {}

bool PipeStream::send(const v1::FromPlugin& message) {
  outgoing_.assign(sizeof(Length), '\0');
  message.AppendToString(&outgoing_);
  const auto length = static_cast<Length>(outgoing_.size() - sizeof(Length));
  std::memcpy(outgoing_.data(), &length, sizeof length);
  for (std::string_view rest = outgoing_; !rest.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(writing_, rest.data(), rest.size()));
    if (count < 0) return false;
    rest.remove_prefix(count);
  }
  return true;
}

bool PipeStream::receive(v1::ToPlugin& message) {
  Length length = 0;
  if (!fill(sizeof length)) return false;
  std::memcpy(&length, incoming_.data(), sizeof length);
  if (!fill(sizeof length + length)) return false;
  const bool parsed = message.ParseFromArray(&incoming_[sizeof length], static_cast<int>(length));
  incoming_.erase(0, sizeof length + length);
  return parsed;
}

bool PipeStream::fill(std::size_t size) {
  while (incoming_.size() < size) {
    std::array<char, 1U << 14U> block;
    const ssize_t count = TEMP_FAILURE_RETRY(::read(reading_, block.data(), block.size()));
    if (count <= 0) return false;
    incoming_.append(block.data(), count);
  }
  return true;
}

}  // namespace holm::detail
