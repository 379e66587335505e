// docs/players.md against the files that the other tests build and play.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/os/file.hpp"

namespace holm::tools {
namespace {

std::string source(const char* file) { return read_file(fs::path(HOLM_SOURCE) / file).value(); }

TEST(PlayersManual, ShowsOnlyCodeThatIsBuilt) {
  const std::string built = source("examples/shop/game.toml") + source("examples/arena/game.toml") +
                            source("examples/shop/plugins/inventory/inventory.cpp") +
                            source("tests/plugins/witness/plugins/witness/witness.cpp");
  bool in_code = false;
  int checked = 0;
  for (const absl::string_view line : absl::StrSplit(source("docs/players.md"), '\n')) {
    if (line.substr(0, 3) == "```") {
      in_code = line == "```cpp" || line == "```toml";
    } else if (in_code) {
      EXPECT_THAT(built, testing::HasSubstr(std::string(absl::StripAsciiWhitespace(line))));
      ++checked;
    }
  }
  EXPECT_GT(checked, 10);
}

}  // namespace
}  // namespace holm::tools
