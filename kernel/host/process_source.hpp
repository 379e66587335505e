// Where a plugin's processes come from: a launch, or a spare that was launched ahead of need.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/host/host.hpp"
#include "kernel/os/process/process_group.hpp"

namespace holm::kernel {

class ProcessSource {
 public:
  struct Process {
    std::unique_ptr<os::ProcessGroup> group;
    /// It will present this, which the server expects.
    std::string token;
  };

  ProcessSource(const v1::PluginSpec& spec, Host& host) : spec_(spec), host_(host) {}
  ProcessSource(const ProcessSource&) = delete;
  ProcessSource& operator=(const ProcessSource&) = delete;
  ~ProcessSource() { drop_spare(); }

  absl::StatusOr<Process> take();
  [[nodiscard]] std::vector<std::string> environment_with(const std::string& token) const;

  /// A process has said that the plugin can be a spare. One takes at most `memory`.
  void want_spare(std::uint64_t memory);
  /// Until it is wanted again.
  void drop_spare();
  /// When launch_spare() is due.
  [[nodiscard]] Instant spare_due() const;
  /// Unless the spares would take too much memory.
  void launch_spare();

 private:
  struct Spare {
    Process process;
    os::Descriptor input;
    std::string directory;  // As the game's folder was at its launch.
    std::uint64_t memory;
  };

  absl::StatusOr<Process> launch(const os::Descriptor* spare_input);

  const v1::PluginSpec& spec_;
  Host& host_;
  std::optional<Spare> spare_;
  std::uint64_t spare_memory_ = 0;
  Instant spare_due_ = Instant::max();
  std::optional<Instant> earliest_spare_;
};

}  // namespace holm::kernel
