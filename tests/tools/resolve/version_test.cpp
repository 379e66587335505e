#include "tools/resolve/version.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tests/kernel/property.hpp"

namespace holm::tools {
namespace {

using ecs::below;
using Numbers = std::vector<int>;

Numbers any_numbers(int count) {
  Numbers numbers(count);
  for (int& number : numbers) number = std::array{0, 0, 1, 2, 10}.at(below(5));
  return numbers;
}

Numbers first(const Numbers& numbers, std::size_t count) {
  return {numbers.begin(), numbers.begin() + static_cast<int>(std::min(count, numbers.size()))};
}

// Cargo's rules, put as comparisons of the numbers that are written, and with no bounds.
bool admits(const std::string& sign, const Numbers& written, const Numbers& version) {
  const Numbers part = first(version, written.size());
  if (sign == "=") return part == written;
  if (sign == "<") return part < written;
  if (sign == "<=") return part <= written;
  if (sign == ">") return part > written;
  if (sign == ">=") return part >= written;
  const auto nonzero = std::ranges::find_if(written, [](int number) { return number != 0; });
  const std::size_t kept = sign == "~" ? 2 : nonzero - written.begin() + 1;
  return part >= written && first(part, kept) == first(written, kept);
}

TEST(VersionRange, AgreesWithAModelOfCargosRules) {
  ecs::check_property(5000, [] {
    const Numbers version = any_numbers(3);
    std::vector<std::string> comparisons;
    bool expected = true;
    for (int count = 1 + below(2); count > 0; --count) {
      const std::string sign = std::array{"", "^", "~", "=", "<", "<=", ">", ">="}.at(below(8));
      const Numbers written = any_numbers(1 + below(3));
      comparisons.push_back(sign + std::string(below(2), ' ') + absl::StrJoin(written, "."));
      expected &= admits(sign, written, version);
    }
    const VersionRange range = VersionRange::parse(absl::StrJoin(comparisons, ", ")).value();
    const std::string text = absl::StrJoin(version, ".");
    RC_LOG() << text << " in " << range.text();
    RC_ASSERT(range.contains(Version::parse(text).value()) == expected);
    RC_ASSERT(range.contains(Version::parse(text + "+build.7").value()) == expected);
    RC_ASSERT(!range.contains(Version::parse(text + "-rc.1").value()));
  });
}

TEST(Version, IsOrderedAsSemverSays) {
  const std::vector<std::string> rising{
      "0.9.10",       "1.0.0-1",       "1.0.0-alpha", "1.0.0-alpha.1", "1.0.0-alpha.beta",
      "1.0.0-beta.2", "1.0.0-beta.11", "1.0.0-rc.1",  "1.0.0",         "1.0.10"};
  for (std::size_t i = 0; i < rising.size(); ++i) {
    for (std::size_t j = 0; j < rising.size(); ++j) {
      EXPECT_EQ(Version::parse(rising[i]).value() < Version::parse(rising[j]).value(), i < j)
          << rising[i] << " and " << rising[j];
    }
  }
}

TEST(VersionRange, MeansWhatItDoesInCargo) {
  struct Case {
    std::string range;
    std::vector<std::string> inside;
    std::vector<std::string> outside;
  };
  for (const Case& test : std::vector<Case>{
           {"*", {"0.0.0", "9.1.0-beta"}, {}},
           {"^1.2", {"1.2.0", "1.10.3+build5"}, {"1.1.9", "2.0.0", "1.3.0-rc.1"}},
           {"0.2.3", {"0.2.9"}, {"0.2.2", "0.3.0"}},
           {"^0.0.3", {"0.0.3"}, {"0.0.4"}},
           {"^0", {"0.9.0"}, {"1.0.0"}},
           {"~1.2.3", {"1.2.9"}, {"1.3.0"}},
           {"=1.2.3", {"1.2.3"}, {"1.2.4"}},
           {"1.2.*", {"1.2.7"}, {"1.3.0"}},
           {">= 1.2, <3", {"1.2.0", "2.9.9"}, {"1.1.0", "3.0.0"}},
           {">1.2, <=2.0", {"1.3.0", "2.0.5"}, {"1.2.9", "2.1.0"}},
           {">1.0.0-rc.2", {"1.0.0-rc.10", "1.0.0-rc.x", "1.0.0"}, {"1.0.0-rc.2", "1.0.0-rc"}},
       }) {
    const VersionRange range = VersionRange::parse(test.range).value();
    for (const std::string& version : test.inside) {
      EXPECT_TRUE(range.contains(Version::parse(version).value()))
          << version << " in " << test.range;
    }
    for (const std::string& version : test.outside) {
      EXPECT_FALSE(range.contains(Version::parse(version).value()))
          << version << " in " << test.range;
    }
  }
  for (const char* text : {"", "1,", "latest", "=>1", "1.*.2", "1.2.3.4", "99999999999999999999"}) {
    EXPECT_FALSE(VersionRange::parse(text)) << text;
  }
}

}  // namespace
}  // namespace holm::tools
