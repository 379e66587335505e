#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

/// Messages on their way to the thread that writes them, so that no system waits for the network.
template <class Message>
class Outbox {
 public:
  /// False if the reader is too far behind. The largest message does not count, since it may be a
  /// snapshot.
  bool push(Message message) {
    const std::size_t size = message.ByteSizeLong() + kOverhead;
    const std::lock_guard lock(mutex_);
    if (is_closed_) return true;
    largest_ = waiting_.empty() ? size : std::max(largest_, size);
    if (total_size_ + size > largest_ + kMaxBytes) return false;
    total_size_ += size;
    waiting_.emplace_back(std::move(message), size);
    changed_.notify_one();
    return true;
  }

  /// Drops what waits, in favour of `last`. False if it was closed already.
  bool close(std::optional<Message> last = {}) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(is_closed_, true)) return false;
    waiting_.clear();
    total_size_ = 0;
    if (last) waiting_.emplace_back(std::move(*last), 0);
    changed_.notify_one();
    return true;
  }

  /// Returns when it is closed and empty, or the stream has ended.
  template <class Stream>
  void write_to(Stream& stream) {
    for (auto next = pop(); next && stream.Write(*next); next = pop()) {
    }
  }

 private:
  static constexpr std::size_t kMaxBytes = 4 << 20;
  static constexpr std::size_t kOverhead = 256;

  std::optional<Message> pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closed_ || !waiting_.empty(); });
    if (waiting_.empty()) return {};
    auto [message, size] = std::move(waiting_.front());
    waiting_.pop_front();
    total_size_ -= size;
    return std::move(message);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Message, std::size_t>> waiting_;
  std::size_t total_size_ = 0;
  std::size_t largest_ = 0;  ///< Since it was last empty.
  bool is_closed_ = false;
};
