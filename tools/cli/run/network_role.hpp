// What --serve and --join mean for a run. The package `net` does the rest, and learns of the flags
// from the environment, which outlasts a swap.
#pragma once

#include "holm/v1/spec.pb.h"
#include "tools/cli/commands.hpp"
#include "tools/live/run_record.hpp"

namespace holm::tools {

inline constexpr const char* kNetPackage = "net";

class NetworkRole {
 public:
  /// Throws if the flags do not go together, before anything is built.
  explicit NetworkRole(const RunOptions& options);

  [[nodiscard]] bool is_networked() const { return !address_.empty(); }

  /// Also sets this process's environment, which the plugins inherit.
  void add_to(v1::GameSpec& spec) const;

 private:
  const NetworkOptions& flags_;
  std::string address_;  ///< HOST:PORT.
};

bool is_networked(const RunningGame& run);

}  // namespace holm::tools
