#include "kernel/host/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

// Gives up on an error: a closed terminal is no reason to end a game.
void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd writable{descriptor, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else {
      return;
    }
  }
}

}  // namespace

Console::Console() : writer_([this] { write_until_closed(); }) {}

Console::~Console() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  changed_.notify_one();
  writer_.join();
}

void Console::report(const std::string& message, const std::string& plugin) {
  logbook_.add(plugin, Logbook::Line::KIND_REPORT, message);
  print(message);
}

void Console::report_fault(const std::string& message, const std::string& plugin) {
  logbook_.add(plugin, Logbook::Line::KIND_FAULT, message);
  print(message);
}

void Console::print(const std::string& report) {
  const std::scoped_lock lock(mutex_);
  push(STDERR_FILENO, absl::StrCat("holm: ", report, "\n"));
}

void Console::forward(int descriptor, std::string lines) {
  const std::scoped_lock lock(mutex_);
  if (waiting_ < kMaxWaiting) {
    push(descriptor, std::move(lines));
  } else {
    dropped_lines_ += static_cast<std::uint64_t>(std::ranges::count(lines, '\n'));
  }
}

void Console::push(int descriptor, std::string text) {
  waiting_ += text.size();
  pieces_.push_back({descriptor, std::move(text)});
  changed_.notify_one();
}

void Console::write_until_closed() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closed_ || !pieces_.empty(); });
    if (pieces_.empty()) return;
    for (const Piece& piece : std::exchange(pieces_, {})) {
      lock.unlock();
      write_all(piece.descriptor, piece.text);
      lock.lock();
      waiting_ -= piece.text.size();
    }
    if (const std::uint64_t dropped = std::exchange(dropped_lines_, 0); dropped > 0) {
      push(STDERR_FILENO,
           absl::StrCat("holm: dropped ", dropped,
                        " lines, which plugins printed faster than they were read\n"));
    }
  }
}

}  // namespace holm::kernel
