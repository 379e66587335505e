#include "tools/os/kernel_query.hpp"

#include "tools/os/kernel_process.hpp"

namespace holm::tools {

KernelReply query_kernel(const fs::path& program, const v1::GameSpec& spec) {
  const CapturedOutput captured;
  KernelProcess kernel(program, spec, captured.descriptor());
  kernel.wait_until_listening();
  KernelReply answer;
  const Exit exit = kernel.wait_until_ended(answer.outcome);
  if (exit.ok()) return answer;
  const std::string output = captured.text();
  return {.refusal = output.empty() ? "the kernel ended with " + exit.describe() : output};
}

}  // namespace holm::tools
