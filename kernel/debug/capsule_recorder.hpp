// Makes crash capsules. What may be a last attempt is copied before it begins. A save hook has no
// other, so its call is put together afterwards, from the committed world.
#pragma once

#include <string>

#include "kernel/debug/capture.hpp"
#include "kernel/execute/calls/run_context.hpp"

namespace holm::kernel {

class CapsuleRecorder final : public CrashRecorder {
 public:
  CapsuleRecorder(RunContext& context, std::string folder)
      : context_(context), folder_(std::move(folder)) {}

  void on_start(Call& call) override;
  void on_answer(Call& call, const v1::Answer& sent) override;
  std::optional<v1::Capsule> capsule_for(Call& call, const Fault& fault) override;
  void write(v1::Capsule capsule, const BoundSystem& system) override;

 private:
  [[nodiscard]] v1::Capsule::Call capture(const Call& call, Moment moment) const;

  RunContext& context_;
  std::string folder_;
};

}  // namespace holm::kernel
