#include "tools/cli/run/signal_relay.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

// timeout(1) and the like signal a process and then its group, which is still one request.
constexpr std::chrono::milliseconds kSameRequest{500};

bool is_ignored(int number) {
  struct sigaction action = {};
  return ::sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

SignalRelay::SignalRelay() {
  sigset_t taken;
  ::sigemptyset(&taken);
  ::sigaddset(&taken, SIGINT);
  ::sigaddset(&taken, SIGTERM);
  for (const int number : {SIGHUP, SIGTSTP}) {
    if (!is_ignored(number)) ::sigaddset(&taken, number);  // As under nohup(1).
  }
  signals_ = Descriptor(::signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!signals_) throw os_error("cannot watch for signals");
  // A closed pipe on standard error must not end the process before its files are written.
  ::sigaddset(&taken, SIGPIPE);
  ::sigprocmask(SIG_BLOCK, &taken, nullptr);
}

void SignalRelay::relay_to(const KernelProcess& kernel) {
  signalfd_siginfo signal{};
  if (::read(signals_.get(), &signal, sizeof signal) != sizeof signal) return;
  const auto now = std::chrono::steady_clock::now();
  if (signal.ssi_signo == SIGTSTP) {
    kernel.signal(SIGSTOP);
    ::raise(SIGSTOP);
    kernel.signal(SIGCONT);
  } else if (!first_request_) {
    first_request_ = now;
    kernel.request_stop();
  } else if (now - *first_request_ > kSameRequest) {
    aborted_ = true;
    kernel.signal(SIGKILL);
  }
}

}  // namespace holm::tools
