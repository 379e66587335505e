// The latest lines from and about each plugin, for tools. Any thread may use it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "holm/v1/control.pb.h"

namespace holm::kernel {

class PluginLog {
 public:
  using Line = v1::LogReply::Line;

  void add(const std::string& plugin, Line::Kind kind, std::string_view text);

  [[nodiscard]] v1::LogReply after(std::uint64_t number) const;
  /// Also those whose lines are no longer kept.
  [[nodiscard]] std::uint64_t faults(const std::string& plugin) const;

 private:
  /// A flood of output pushes out neither another plugin's lines nor the report of a crash.
  struct Lines {
    std::deque<Line> printed;
    std::deque<Line> reported;
    std::uint64_t faults = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Lines> plugins_;
  std::uint64_t last_number_ = 0;
};

}  // namespace holm::kernel
