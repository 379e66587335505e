#include "kernel/host/console.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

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
  log_.add(plugin, PluginLog::Line::KIND_REPORT, message);
  print(message);
}

void Console::report_fault(const std::string& message, const std::string& plugin) {
  log_.add(plugin, PluginLog::Line::KIND_FAULT, message);
  print(message);
}

void Console::print(const std::string& report) {
  const std::scoped_lock lock(mutex_);
  push(os::StandardStream::kErrors, absl::StrCat("holm: ", report, "\n"));
}

void Console::report_once(const std::string& message) {
  std::unique_lock lock(mutex_);
  if (!reported_.insert(message).second) return;
  lock.unlock();
  report(message);
}

void Console::report_error(const absl::Status& status) {
  if (status.ok()) return;
  has_errors_ = true;
  report(std::string(status.message()));
}

void Console::forward(const std::string& plugin, os::StandardStream stream,
                      std::span<const std::string_view> lines) {
  const bool is_output = stream == os::StandardStream::kOutput;
  std::string text;
  for (const std::string_view line : lines) {
    text.append("[").append(plugin).append("] ").append(line).push_back('\n');
    log_.add(plugin, is_output ? PluginLog::Line::KIND_OUTPUT : PluginLog::Line::KIND_ERRORS, line);
  }
  const std::scoped_lock lock(mutex_);
  if (waiting_ < kMaxWaiting) {
    push(stream, std::move(text));
  } else {
    dropped_lines_ += lines.size();
  }
}

void Console::push(os::StandardStream stream, std::string text) {
  waiting_ += text.size();
  pieces_.push_back({stream, std::move(text)});
  changed_.notify_one();
}

void Console::write_until_closed() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closed_ || !pieces_.empty(); });
    if (pieces_.empty()) return;
    for (const Piece& piece : std::exchange(pieces_, {})) {
      lock.unlock();
      os::write_all(piece.stream, piece.text);
      lock.lock();
      waiting_ -= piece.text.size();
    }
    if (const std::uint64_t dropped = std::exchange(dropped_lines_, 0); dropped > 0) {
      push(os::StandardStream::kErrors,
           absl::StrCat("holm: dropped ", dropped,
                        " lines, which plugins printed faster than they were read\n"));
    }
  }
}

}  // namespace holm::kernel
