// The heap may be corrupt, or locked by the thread that crashed, so nothing here calls malloc after
// the signal. libbacktrace and Abseil's demangler are both written for that.
#include "process/crash.hpp"

#include <absl/debugging/internal/demangle.h>
#include <backtrace.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace holm::detail {
namespace {

constexpr int kMaxFrames = 40;
constexpr std::size_t kSignalStackSize = std::size_t{256} << 10U;

/// A report that hangs must end before the kernel's deadline, or it is taken for a hang.
constexpr unsigned kReportTimeoutSeconds = 1;

std::atomic<const char*> package_name = "";
std::atomic<const char*> running_system = nullptr;
std::atomic<std::uint64_t> running_tick = 0;

std::atomic<pid_t> reporting_thread = 0;
std::atomic<int> fatal_signal = 0;

template <class... Arguments>
void print(const char* format, Arguments... arguments) {
  char line[1024];
  const int wanted = std::snprintf(line, sizeof(line), format, arguments...);
  if (wanted <= 0) return;
  const std::size_t size = std::min<std::size_t>(wanted, sizeof(line) - 1);
  line[size - 1] = '\n';
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line, size);
}

[[noreturn]] void reraise(int /*signal*/ = 0) {
  std::signal(fatal_signal, SIG_DFL);
  std::raise(fatal_signal);
  _exit(128 + fatal_signal);
}

struct Trace {
  backtrace_state* state = nullptr;
  int frames = 0;
  const char* symbol = nullptr;
};

void ignore_error(void* /*trace*/, const char* /*message*/, int /*code*/) {}

void on_symbol(void* trace, std::uintptr_t /*pc*/, const char* name, std::uintptr_t /*start*/,
               std::uintptr_t /*size*/) {
  static_cast<Trace*>(trace)->symbol = name;
}

bool calls_the_plugin(std::string_view function) {
  return function.starts_with("holm::detail::Run::call") ||
         function.starts_with("holm::detail::Run::execute") ||
         function.starts_with("holm::detail::Backend::");
}

/// Returns nonzero to end the trace. It is called for inlined functions too.
int print_frame(void* data, std::uintptr_t pc, const char* file, int line, const char* function) {
  Trace& trace = *static_cast<Trace*>(data);
  // The SDK's templates only pass calls on, and their names are long enough to hide the plugin's.
  if (trace.frames > 0 && file != nullptr && std::strstr(file, "include/holm/") != nullptr)
    return 0;
  if (function == nullptr) {
    trace.symbol = nullptr;
    backtrace_syminfo(trace.state, pc, on_symbol, ignore_error, &trace);
    function = trace.symbol == nullptr ? "?" : trace.symbol;
  }
  char readable[512];
  if (absl::debugging_internal::Demangle(function, readable, sizeof(readable))) function = readable;

  // What called the plugin's code is the same in every crash.
  if (trace.frames > 0 && calls_the_plugin(function)) return 1;
  if (trace.frames == kMaxFrames) {
    print("  ... and more than these %d frames\n", kMaxFrames);
    return 1;
  }
  if (file == nullptr) {
    print("  #%d %s at 0x%" PRIxPTR "\n", trace.frames++, function, pc);
  } else {
    print("  #%d %s at %s:%d\n", trace.frames++, function, file, line);
  }
  return 0;
}

void print_summary(int signal, const siginfo_t& info) {
  char cause[64];
  const bool has_address = (signal == SIGSEGV || signal == SIGBUS) && info.si_code > 0;
  if (has_address) {
    std::snprintf(cause, sizeof(cause), "SIG%s at address 0x%" PRIxPTR, sigabbrev_np(signal),
                  reinterpret_cast<std::uintptr_t>(info.si_addr));
  } else {
    std::snprintf(cause, sizeof(cause), "SIG%s", sigabbrev_np(signal));
  }
  if (const char* system = running_system) {
    print("%s crashed at tick %" PRIu64 ": %s\n", system, running_tick.load(), cause);
  } else {
    print("%s crashed outside a run: %s\n", package_name.load(), cause);
  }
}

void handle_signal(int signal, siginfo_t* info, void* /*context*/) {
  pid_t reporter = 0;
  if (!reporting_thread.compare_exchange_strong(reporter, gettid())) {
    if (reporter == gettid()) reraise();  // The report itself crashed.
    while (true) pause();
  }
  fatal_signal = signal;
  std::signal(SIGALRM, reraise);
  alarm(kReportTimeoutSeconds);

  print_summary(signal, *info);
  Trace trace;
  trace.state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
  constexpr int kHandlerFrames = 2;
  if (trace.state != nullptr) {
    backtrace_full(trace.state, kHandlerFrames, print_frame, ignore_error, &trace);
  }
  reraise();
}

}  // namespace

void install_crash_handler(const char* package) {
  package_name = package;
  install_signal_stack();
  struct sigaction action = {};
  action.sa_sigaction = handle_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
}

void install_signal_stack() {
  void* memory = mmap(nullptr, kSignalStackSize, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return;
  const stack_t stack{.ss_sp = memory, .ss_flags = 0, .ss_size = kSignalStackSize};
  sigaltstack(&stack, nullptr);
}

void set_running_system(const char* system, std::uint64_t tick) {
  running_tick.store(tick, std::memory_order_relaxed);
  running_system.store(system, std::memory_order_release);
}

void clear_running_system() { running_system.store(nullptr, std::memory_order_release); }

}  // namespace holm::detail
