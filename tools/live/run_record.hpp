// How other commands find a running game: the file build/running/PID holds its kernel's socket.
//
// `holm run` keeps its record locked. A record that is not locked is stale, whatever has become of
// its pid, and whoever finds it removes it.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tools/os/file.hpp"
#include "tools/os/open_folder.hpp"

namespace holm::tools {

/// The record of this process. It comes back if it is deleted, as it is with the build folder.
class RunRecord {
 public:
  RunRecord(const fs::path& game_folder, std::string socket);
  RunRecord(const RunRecord&) = delete;
  RunRecord& operator=(const RunRecord&) = delete;
  ~RunRecord();

 private:
  [[nodiscard]] fs::path path() const;
  void write();
  void keep_written(const std::stop_token& stop);

  OpenFolder game_;
  std::string socket_;
  std::vector<Descriptor> files_;  ///< Deleted ones too, for whose locks others may be waiting.
  std::jthread thread_;
};

/// The record of another.
struct RunningGame {
  int pid = 0;
  std::string socket;
  Descriptor file;

  /// The run with that pid or, if `pid` is 0, the only one. Throws if there is no such run.
  static RunningGame find(const fs::path& game_folder, int pid);

  /// By pid.
  static std::map<int, RunningGame> all(const fs::path& game_folder);

  /// What follows `run` on its command line, by which people tell runs apart.
  [[nodiscard]] std::string flags() const;

  void wait_until_ended() const;
  [[nodiscard]] bool ends_within(std::chrono::seconds time) const;
};

}  // namespace holm::tools
