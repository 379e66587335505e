#include "kernel/os/process/interrupts.hpp"

#include <poll.h>
#include <sys/signalfd.h>

#include <array>
#include <csignal>

namespace holm::os {
namespace {

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

}  // namespace

void Interrupts::block_signals() {
  const sigset_t signals = stop_signals();
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // The kernel may be in the background of its terminal, whose reader may go away.
  for (const int signal : {SIGPIPE, SIGTTOU}) std::signal(signal, SIG_IGN);
  // A limit on the size of files fails a save, not the game.
  std::signal(SIGXFSZ, SIG_IGN);
  // Ignoring it, as a parent may have, would make it impossible to wait for a plugin's end.
  std::signal(SIGCHLD, SIG_DFL);
}

Interrupts::Interrupts(std::function<void()> on_stop) {
  const sigset_t signals = stop_signals();
  signals_ = Descriptor(checked(::signalfd(-1, &signals, SFD_CLOEXEC), "signalfd"));
  watcher_ = std::thread(&Interrupts::watch, this, std::move(on_stop));
}

Interrupts::~Interrupts() {
  done_.write = {};
  watcher_.join();
}

void Interrupts::watch(const std::function<void()>& on_stop) {
  constexpr int kSignalledStatus = 128;
  std::array<pollfd, 3> sources{
      {{signals_.get(), POLLIN, 0}, {STDIN_FILENO, POLLRDHUP, 0}, {done_.read.get(), POLLIN, 0}}};
  auto& [signal, input, done] = sources;
  for (bool signalled = false; done.revents == 0;) {
    if (::poll(sources.data(), sources.size(), -1) < 0) continue;
    signalfd_siginfo info{};
    if (signal.revents != 0 && ::read(signal.fd, &info, sizeof info) > 0) {
      if (std::exchange(signalled, true)) {
        ::_exit(kSignalledStatus + static_cast<int>(info.ssi_signo));
      }
      on_stop();
    }
    if (input.revents != 0) {
      input.fd = -1;
      on_stop();
    }
  }
}

}  // namespace holm::os
