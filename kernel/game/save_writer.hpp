// Writes one save at a time beside the game, and keeps how each ended until the game is told.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "holm/v1/control.pb.h"
#include "holm/v1/files.pb.h"
#include "kernel/transport/reply.hpp"

namespace holm::kernel {

class SaveWriter {
 public:
  /// `on_end` is called from another thread.
  explicit SaveWriter(std::function<void()> on_end) : on_end_(std::move(on_end)) {}

  /// `path` is as it was asked for, and `file` as it can be opened. `reply` is called from another
  /// thread.
  void write(std::string path, std::string file, v1::Save save, Reply<v1::TimeReply> reply);
  /// For a save that did not get so far.
  void fail(const std::string& path, const absl::Status& status, const Reply<v1::TimeReply>& reply);
  /// Returns once no save is being written.
  void wait() { writer_ = {}; }

  std::vector<v1::Post> take_outcomes();

 private:
  void note(const std::string& path, const absl::Status& status);

  std::function<void()> on_end_;
  std::mutex mutex_;
  std::vector<v1::Post> outcomes_;
  std::jthread writer_;
};

}  // namespace holm::kernel
