// examples/swarm, built and played by the `holm` command.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "tests/plugin-sdk/run_program.hpp"

namespace holm::harness {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(Swarm, PlaysTheSameGameWhateverRunsSideBySide) {
  const TemporaryFolder folder;
  for (const char* part : {"game.toml", "scenes", "plugins"}) {
    std::filesystem::copy(std::filesystem::path(HOLM_SWARM) / part, folder.path(part),
                          std::filesystem::copy_options::recursive);
  }
  const auto hash_with = [&](const char* jobs) {
    const Printed printed =
        run_program({HOLM_COMMAND, "-C", folder.path(), "run", "--headless", "--ticks", "120",
                     "--jobs", jobs, "--report", folder.path("report.json")});
    EXPECT_EQ(printed.exit_status, 0) << printed.text;
    EXPECT_THAT(printed.text, AllOf(ContainsRegex("2 s: 100000 birds, [1-9][0-9]* catches"),
                                    Not(HasSubstr("warning"))));
    const std::string report = folder.read("report.json");
    return report.substr(report.find("\"hash\""), 48);
  };
  EXPECT_EQ(hash_with("1"), hash_with("4"));
}

}  // namespace
}  // namespace holm::harness
