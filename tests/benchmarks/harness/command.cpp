#include "tests/benchmarks/harness/command.hpp"

#include "tests/benchmarks/harness/measurement.hpp"
#include "tools/os/installation.hpp"
#include "tools/os/process.hpp"

namespace holm::benchmarks {

std::string holm_program() {
  return tools::Installation::of_this_program().kernel.replace_filename("holm");
}

std::string holm(const harness::TemporaryFolder& game, std::vector<std::string> words) {
  words.insert(words.begin(), holm_program());
  const tools::CapturedOutput transcript;
  tools::Process process(
      {.command = words, .directory = game.path(), .output = transcript.descriptor()});
  const bool ok = process.wait().ok();
  require(ok, transcript.text());
  return transcript.text();
}

}  // namespace holm::benchmarks
