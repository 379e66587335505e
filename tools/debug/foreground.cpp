#include "tools/debug/foreground.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "tools/os/error.hpp"

namespace holm::tools {

Foreground::Foreground(const Launch& launch) {
  sigset_t taken;
  ::sigemptyset(&taken);
  for (const int number : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) ::sigaddset(&taken, number);
  signals_ = Descriptor(::signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!signals_) throw os_error("cannot watch for signals");
  ::sigprocmask(SIG_BLOCK, &taken, &blocked_before_);
  child_.emplace(launch);
}

Foreground::~Foreground() { ::sigprocmask(SIG_SETMASK, &blocked_before_, nullptr); }

bool Foreground::forward_signals() {
  signalfd_siginfo signal{};
  while (::read(signals_.get(), &signal, sizeof signal) == sizeof signal) {
    if (signal.ssi_signo == SIGCHLD) continue;
    was_interrupted_ = true;
    // What comes from the terminal has reached the child already.
    if (signal.ssi_code != SI_KERNEL) child_->signal(static_cast<int>(signal.ssi_signo));
  }
  return !child_->has_ended();
}

Exit Foreground::wait() {
  pollfd ready{signals_.get(), POLLIN, 0};
  while (forward_signals()) ::poll(&ready, 1, -1);
  return child_->wait();
}

}  // namespace holm::tools
