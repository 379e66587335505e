// libFuzzer's entry to the reader that $HOLM_FUZZ names. At its start it writes the seeds to the
// working directory, which is the corpus.
#include <google/protobuf/stubs/logging.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>

#include "tests/fuzz/readers.hpp"

namespace {

holm::fuzz::Reader chosen;

}  // namespace

void holm::fuzz::insist(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", what.c_str());
  std::abort();
}

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace holm::fuzz;
  const std::map<std::string, Reader> readers{{"replies", kReplies},   {"handshakes", kHandshakes},
                                              {"posts", kPosts},       {"saves", kSaves},
                                              {"capsules", kCapsules}, {"conditions", kConditions},
                                              {"network", kNetwork},   {"models", kModels}};
  google::protobuf::SetLogHandler(nullptr);
  const char* name = std::getenv("HOLM_FUZZ");
  insist(name != nullptr && readers.contains(name), "HOLM_FUZZ names no reader");
  chosen = readers.at(name);
  int count = 0;
  for (const std::string& seed : chosen.seeds())
    std::ofstream("seed-" + std::to_string(count++)) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.read({reinterpret_cast<const char*>(data), size});
  return 0;
}
