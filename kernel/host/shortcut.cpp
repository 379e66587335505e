#include "kernel/host/shortcut.hpp"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

using Length = std::uint32_t;

ecs::Descriptor new_epoll() {
  return ecs::Descriptor(ecs::checked(::epoll_create1(EPOLL_CLOEXEC), "epoll_create1"));
}

void change(const ecs::Descriptor& epoll, int how, const ecs::Descriptor& file,
            std::uint32_t events, void* tag = nullptr) {
  epoll_event event{events, {.ptr = tag}};
  ecs::checked(::epoll_ctl(epoll.get(), how, file.get(), &event), "epoll_ctl");
}

}  // namespace

Switchboard::Switchboard(std::function<void()> wake)
    : pipes_(new_epoll()),
      relayed_(new_epoll()),
      stop_(ecs::checked(::eventfd(0, EFD_CLOEXEC), "eventfd")) {
  change(relayed_, EPOLL_CTL_ADD, pipes_, 0);
  change(relayed_, EPOLL_CTL_ADD, stop_, EPOLLIN, this);
  relay_ = std::thread([this, wake = std::move(wake)] {
    for (epoll_event event{}; event.data.ptr == nullptr;) {
      if (::epoll_wait(relayed_.get(), &event, 1, -1) > 0 && event.data.ptr == nullptr) wake();
    }
  });
}

Switchboard::~Switchboard() {
  ::eventfd_write(stop_.get(), 1);
  relay_.join();
}

bool Switchboard::wait(Instant deadline) {
  if (watched_ == 0) return false;
  const bool has_more = std::exchange(has_more_, false);
  const Instant now = std::chrono::steady_clock::now();
  const auto patience = std::chrono::ceil<std::chrono::milliseconds>(
      (has_more ? now : std::max(deadline, now)) - now);
  if (patience.count() > 0 && is_relaying_) set_relay(false);

  std::array<epoll_event, 64> events;
  const int count =
      ::epoll_wait(pipes_.get(), events.data(), events.size(), static_cast<int>(patience.count()));
  for (int i = 0; i < count; ++i) *static_cast<bool*>(events[i].data.ptr) = true;
  return has_more || count > 0;
}

void Switchboard::relay() {
  if (watched_ > 0) set_relay(true);
}

void Switchboard::set_relay(bool is_on) {
  is_relaying_ = is_on;
  change(relayed_, EPOLL_CTL_MOD, pipes_, is_on ? EPOLLIN | EPOLLONESHOT : 0);
}

void Switchboard::watch(const ecs::Descriptor& pipe, std::uint32_t events, bool& flag) {
  change(pipes_, EPOLL_CTL_ADD, pipe, events | EPOLLET, &flag);
  ++watched_;
}

void Switchboard::forget(const ecs::Descriptor& pipe) {
  ::epoll_ctl(pipes_.get(), EPOLL_CTL_DEL, pipe.get(), nullptr);
  --watched_;
}

Shortcut::Pipe::Pipe() {
  std::array<int, 2> ends{};
  ecs::checked(::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), "pipe2");
  reading = ecs::Descriptor(ends[0]);
  writing = ecs::Descriptor(ends[1]);
}

Shortcut::Shortcut(Switchboard& switchboard) : switchboard_(switchboard) {}

Shortcut::~Shortcut() {
  if (stream_ != nullptr) switchboard_.forget(up_.reading);
  if (is_watching_room_) switchboard_.forget(down_.writing);
}

void Shortcut::describe(v1::Shortcut& paths) const {
  paths.set_to_plugin(absl::StrCat("/proc/", ::getpid(), "/fd/", down_.reading.get()));
  paths.set_from_plugin(absl::StrCat("/proc/", ::getpid(), "/fd/", up_.writing.get()));
}

// The reading end of down_ stays open here, so that a write can raise no SIGPIPE.
void Shortcut::take_over(std::unique_ptr<Stream> stream) {
  stream_ = std::move(stream);
  up_.writing = {};
  switchboard_.watch(up_.reading, EPOLLIN, is_readable_);
}

std::size_t Shortcut::size_of_next() {
  Length length = 0;
  if (incoming_.size() < sizeof length) return 0;
  std::memcpy(&length, incoming_.data(), sizeof length);
  has_ended_ |= length > kLargestRequest;
  return incoming_.size() - sizeof length >= length ? sizeof length + length : 0;
}

// It reads no further than one message, so a plugin cannot fill the kernel's memory.
const v1::FromPlugin* Shortcut::receive() {
  flush();
  while (is_readable_ && size_of_next() == 0 && !has_ended_) {
    std::array<char, 1U << 14U> block;
    const ssize_t count = ::read(up_.reading.get(), block.data(), block.size());
    has_ended_ = count == 0;
    is_readable_ = count == std::ssize(block);
    if (count > 0) incoming_.append(block.data(), count);
  }
  const std::size_t size = size_of_next();
  if (size == 0 || has_ended_) return nullptr;
  has_ended_ = !received_.ParseFromArray(&incoming_[sizeof(Length)],
                                         static_cast<int>(size - sizeof(Length)));
  incoming_.erase(0, size);
  switchboard_.has_more_ |= is_readable_ || !incoming_.empty();
  return has_ended_ ? nullptr : &received_;
}

void Shortcut::send(const v1::ToPlugin& message) {
  const std::size_t start = outgoing_.size();
  outgoing_.append(sizeof(Length), '\0');
  message.AppendToString(&outgoing_);
  const auto length = static_cast<Length>(outgoing_.size() - start - sizeof(Length));
  std::memcpy(&outgoing_[start], &length, sizeof length);
  flush();
}

void Shortcut::flush() {
  if (outgoing_.empty() || !is_writable_) return;
  const ssize_t count = ::write(down_.writing.get(), outgoing_.data(), outgoing_.size());
  if (count > 0) outgoing_.erase(0, count);
  is_writable_ = outgoing_.empty();
  if (std::exchange(is_watching_room_, !is_writable_)) switchboard_.forget(down_.writing);
  if (is_watching_room_) switchboard_.watch(down_.writing, EPOLLOUT, is_writable_);
}

}  // namespace holm::kernel
