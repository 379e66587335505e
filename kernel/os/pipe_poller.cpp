#include "kernel/os/pipe_poller.hpp"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>

namespace holm::os {
namespace {

Descriptor new_epoll() {
  return Descriptor(checked(::epoll_create1(EPOLL_CLOEXEC), "epoll_create1"));
}

void change(const Descriptor& epoll, int how, const Descriptor& file, std::uint32_t events,
            void* tag = nullptr) {
  epoll_event event{events, {.ptr = tag}};
  checked(::epoll_ctl(epoll.get(), how, file.get(), &event), "epoll_ctl");
}

}  // namespace

PipePoller::PipePoller(std::function<void()> wake)
    : pipes_(new_epoll()),
      relayed_(new_epoll()),
      stop_(checked(::eventfd(0, EFD_CLOEXEC), "eventfd")) {
  change(relayed_, EPOLL_CTL_ADD, pipes_, 0);
  change(relayed_, EPOLL_CTL_ADD, stop_, EPOLLIN, this);
  relay_ = std::thread([this, wake = std::move(wake)] {
    for (epoll_event event{}; event.data.ptr == nullptr;) {
      if (::epoll_wait(relayed_.get(), &event, 1, -1) > 0 && event.data.ptr == nullptr) wake();
    }
  });
}

PipePoller::~PipePoller() {
  ::eventfd_write(stop_.get(), 1);
  relay_.join();
}

bool PipePoller::wait(Instant deadline) {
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

void PipePoller::relay() {
  if (watched_ > 0) set_relay(true);
}

void PipePoller::set_relay(bool is_on) {
  is_relaying_ = is_on;
  change(relayed_, EPOLL_CTL_MOD, pipes_, is_on ? EPOLLIN | EPOLLONESHOT : 0);
}

void PipePoller::watch(const Descriptor& pipe, Readiness wanted, bool& flag) {
  change(pipes_, EPOLL_CTL_ADD, pipe, (wanted == Readiness::kRead ? EPOLLIN : EPOLLOUT) | EPOLLET,
         &flag);
  ++watched_;
}

void PipePoller::forget(const Descriptor& pipe) {
  ::epoll_ctl(pipes_.get(), EPOLL_CTL_DEL, pipe.get(), nullptr);
  --watched_;
}

}  // namespace holm::os
