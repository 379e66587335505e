#include "tools/os/kernel_process.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "holm/v1/game.pb.h"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

constexpr std::size_t kLongestVarint = 10;
constexpr int kLivenessMilliseconds = 250;

// A kernel that has gone is no error here: its exit status says why.
void send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EINTR) return;
    if (size > 0) bytes.remove_prefix(size);
  }
}

}  // namespace

KernelProcess::KernelProcess(const fs::path& program, const v1::GameSpec& spec, int output) {
  const std::string message = spec.SerializeAsString();
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw os_error("cannot make a socket for the kernel");
  }
  channel_ = Descriptor(ends[0]);
  {
    const Descriptor theirs(ends[1]);
    process_.emplace(
        Launch{.command = {program}, .input = theirs.get(), .output = output, .own_group = true});
  }
  std::array<std::uint8_t, kLongestVarint> length{};
  std::uint8_t* end = CodedOutputStream::WriteVarint64ToArray(message.size(), length.data());
  send_all(channel_.get(), std::string(length.data(), end));
  send_all(channel_.get(), message);
}

void KernelProcess::watch(int descriptor, std::function<void()> handler) {
  watched_ = descriptor;
  handler_ = std::move(handler);
}

std::optional<std::string> KernelProcess::wait_until_listening() {
  const std::optional<std::string> message = receive();
  v1::Listening listening;
  if (!message || !listening.ParseFromString(*message)) return std::nullopt;
  return listening.socket();
}

Exit KernelProcess::wait_until_ended(v1::Outcome& outcome) {
  const std::optional<std::string> message = receive();
  if (message && !outcome.ParseFromString(*message)) outcome.Clear();
  return process_->wait();
}

void KernelProcess::request_stop() const { ::shutdown(channel_.get(), SHUT_WR); }

std::optional<std::string> KernelProcess::receive() {
  do {
    CodedInputStream prefix(reinterpret_cast<const std::uint8_t*>(received_.data()),
                            static_cast<int>(std::min(received_.size(), kLongestVarint)));
    std::uint64_t size = 0;
    if (!prefix.ReadVarint64(&size)) continue;
    const std::size_t start = prefix.CurrentPosition();
    if (received_.size() - start < size) continue;
    std::string message = received_.substr(start, size);
    received_.erase(0, start + size);
    return message;
  } while (fill());
  return std::nullopt;
}

// Waits for more bytes; false if none will come.
bool KernelProcess::fill() {
  while (true) {
    // A process that inherited the kernel's end would keep the socket open after the kernel's
    // death.
    const bool ended = process_->has_ended();
    std::array<pollfd, 2> ready{{{channel_.get(), POLLIN, 0}, {watched_, POLLIN, 0}}};
    if (::poll(ready.data(), ready.size(), ended ? 0 : kLivenessMilliseconds) < 0) {
      if (errno == EINTR) continue;
      throw os_error("cannot wait for the kernel");
    }
    if (ready[1].revents != 0) handler_();
    if (ready[0].revents != 0) {
      std::array<char, 1U << 16U> block;
      const ssize_t size = ::recv(channel_.get(), block.data(), block.size(), 0);
      if (size > 0) received_.append(block.data(), size);
      return size > 0;
    }
    if (ended) return false;
  }
}

}  // namespace holm::tools
