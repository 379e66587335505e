// Processes that are started ahead of a build, to learn its declarations without the wait for an
// interpreter and its libraries.
//
// A standby reads its standard input to the end. That has words, each ended by a null byte: more
// variables, an empty word, and the command of a plugin. It then does what that command would, and
// gives up by itself if that takes long. It keeps its input open for as long as it lives.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "tools/building/builder.hpp"

namespace holm::tools {

class StandbyPool {
 public:
  /// The next builds will be of the same kinds as these.
  void expect(const std::vector<Build>& builds);
  /// Has one waiting for each expected kind, and no other.
  void prepare();

  /// Uses up a standby for the only plugin of `spec`. Empty if there is none, or if anything goes
  /// wrong: an ordinary start then tells what. Threads may call it at once.
  std::optional<v1::Declarations> declare(const std::vector<std::string>& standby,
                                          v1::GameSpec spec, const fs::path& kernel);

 private:
  struct Standby {
    Descriptor channel;
    std::optional<Process> process;
  };
  /// Its command, environment and directory.
  using Kind = std::tuple<std::vector<std::string>, std::vector<std::string>, fs::path>;

  static Kind kind_of(const std::vector<std::string>& standby, const v1::PluginSpec& plugin);
  static void start(Standby& standby, const Kind& kind);

  std::mutex mutex_;
  std::set<Kind> expected_;
  std::map<Kind, Standby> waiting_;
};

}  // namespace holm::tools
