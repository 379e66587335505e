// The compiler, its flags, and the limit on how many build steps run at once.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "tools/os/digest.hpp"
#include "tools/os/installation.hpp"
#include "tools/os/process.hpp"

namespace holm::tools {

class Toolchain {
 public:
  /// Reads CXX, CXXFLAGS and LDFLAGS.
  explicit Toolchain(Installation holm);

  [[nodiscard]] const Installation& holm() const { return holm_; }
  [[nodiscard]] const std::vector<std::string>& compiler() const { return compiler_; }
  /// What every plugin is compiled with, apart from its include folders.
  [[nodiscard]] const std::vector<std::string>& compile_flags() const { return compile_flags_; }
  [[nodiscard]] const std::vector<std::string>& link_flags() const { return link_flags_; }

  /// Changes whenever the same C++ sources could give another build.
  [[nodiscard]] const Digest& identity() const { return identity_; }

  /// Runs one step when a processor is free, and returns what it printed. If it fails, throws an
  /// Error with that text. Threads may call it at once.
  std::string run(Launch step);

 private:
  Installation holm_;
  std::vector<std::string> compiler_;
  std::vector<std::string> compile_flags_;
  std::vector<std::string> link_flags_;
  Digest identity_;

  std::mutex mutex_;
  std::condition_variable freed_;
  unsigned free_processors_;
};

}  // namespace holm::tools
