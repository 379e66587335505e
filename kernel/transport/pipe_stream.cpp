#include "kernel/transport/pipe_stream.hpp"

#include <array>
#include <cstring>
#include <utility>

namespace holm::kernel {
namespace {

using Length = std::uint32_t;

}  // namespace

PipeStream::PipeStream(os::PipePoller& pipe_poller) : pipe_poller_(pipe_poller) {}

PipeStream::~PipeStream() {
  if (stream_ != nullptr) pipe_poller_.forget(up_.read);
  if (is_watching_room_) pipe_poller_.forget(down_.write);
}

void PipeStream::describe(v1::Shortcut& paths) const {
  paths.set_to_plugin(os::shared_path(down_.read));
  paths.set_from_plugin(os::shared_path(up_.write));
}

// The reading end of down_ stays open here, so that a write can raise no SIGPIPE.
void PipeStream::take_over(std::unique_ptr<Stream> stream) {
  stream_ = std::move(stream);
  up_.write = {};
  pipe_poller_.watch(up_.read, os::PipePoller::Readiness::kRead, is_readable_);
}

std::size_t PipeStream::size_of_next() {
  Length length = 0;
  if (incoming_.size() < sizeof length) return 0;
  std::memcpy(&length, incoming_.data(), sizeof length);
  has_ended_ |= length > kLargestRequest;
  return incoming_.size() - sizeof length >= length ? sizeof length + length : 0;
}

// It reads no further than one message, so a plugin cannot fill the kernel's memory.
const v1::FromPlugin* PipeStream::receive() {
  flush();
  while (is_readable_ && size_of_next() == 0 && !has_ended_) {
    std::array<char, 1U << 14U> block;
    const std::optional<std::size_t> count = os::read_some(up_.read, block);
    has_ended_ = count == 0;
    is_readable_ = count == block.size();
    incoming_.append(block.data(), count.value_or(0));
  }
  const std::size_t size = size_of_next();
  if (size == 0 || has_ended_) return nullptr;
  has_ended_ = !received_.ParseFromArray(&incoming_[sizeof(Length)],
                                         static_cast<int>(size - sizeof(Length)));
  incoming_.erase(0, size);
  if (is_readable_ || !incoming_.empty()) pipe_poller_.note_unread();
  return has_ended_ ? nullptr : &received_;
}

void PipeStream::send(const v1::ToPlugin& message) {
  const std::size_t start = outgoing_.size();
  outgoing_.append(sizeof(Length), '\0');
  message.AppendToString(&outgoing_);
  const auto length = static_cast<Length>(outgoing_.size() - start - sizeof(Length));
  std::memcpy(&outgoing_[start], &length, sizeof length);
  flush();
}

void PipeStream::flush() {
  if (outgoing_.empty() || !is_writable_) return;
  outgoing_.erase(0, os::write_some(down_.write, outgoing_));
  is_writable_ = outgoing_.empty();
  if (std::exchange(is_watching_room_, !is_writable_)) pipe_poller_.forget(down_.write);
  if (is_watching_room_)
    pipe_poller_.watch(down_.write, os::PipePoller::Readiness::kWrite, is_writable_);
}

}  // namespace holm::kernel
