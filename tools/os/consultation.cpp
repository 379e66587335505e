#include "tools/os/consultation.hpp"

#include "tools/os/kernel_process.hpp"

namespace holm::tools {

Consultation consult_kernel(const fs::path& program, const v1::GameSpec& spec) {
  const Transcript transcript;
  KernelProcess kernel(program, spec, transcript.descriptor());
  kernel.wait_until_listening();
  Consultation answer;
  const Exit exit = kernel.wait_until_ended(answer.outcome);
  if (exit.ok()) return answer;
  const std::string output = transcript.text();
  return {.refusal = output.empty() ? "the kernel ended with " + exit.describe() : output};
}

}  // namespace holm::tools
