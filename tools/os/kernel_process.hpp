// The tool's side of proto/holm/v1/game.proto.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tools/os/process.hpp"

namespace holm::v1 {
class GameSpec;
class Outcome;
}  // namespace holm::v1

namespace holm::tools {

/// A kernel in a process group of its own, so that it hears of Ctrl-C once, from its owner.
class KernelProcess {
 public:
  /// `output` takes all that the kernel prints; if -1, it prints where this process does.
  KernelProcess(const fs::path& program, const v1::GameSpec& spec, int output = -1);

  /// While waiting for the kernel, calls `handler` whenever `descriptor` can be read.
  void watch(int descriptor, std::function<void()> handler);

  /// The socket of its services, or nothing if it ended before it could listen.
  std::optional<std::string> wait_until_listening();

  /// Follows wait_until_listening(). `outcome` stays empty if the kernel sends none.
  Exit wait_until_ended(v1::Outcome& outcome);

  /// Ends the game after the current tick.
  void request_stop() const;
  void signal(int number) const { process_->signal(number); }

 private:
  std::optional<std::string> receive();
  bool fill();

  Descriptor channel_;
  std::optional<Process> process_;
  std::string received_;
  int watched_ = -1;
  std::function<void()> handler_;
};

}  // namespace holm::tools
