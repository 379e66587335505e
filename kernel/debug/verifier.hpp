// `verify`: before each run, a fresh process of the same plugin does it too, and is undone. A
// system whose results differ would not survive a crash unchanged.
#pragma once

#include <span>
#include <string>

#include "kernel/execute/runner.hpp"

namespace holm::kernel {

class Verifier final : public RunChecker {
 public:
  explicit Verifier(Runner& runner)
      : context_(runner.context()), attempts_(runner.attempts()), preparer_(runner.preparer()) {}

  void before(std::span<Job> jobs) override;
  void after(const Job& job) override;

 private:
  [[nodiscard]] std::string digest(const Job& job) const;

  RunContext& context_;
  AttemptRunner& attempts_;
  ProcessPreparer& preparer_;
};

}  // namespace holm::kernel
