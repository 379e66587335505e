// Semantic versions (semver.org), and ranges of them as Cargo spells them.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace holm::tools {

struct Version {
  std::array<std::uint64_t, 3> numbers{};
  std::vector<std::string> prerelease;
  std::string text = "0.0.0";

  static std::optional<Version> parse(const std::string& text);

  std::weak_ordering operator<=>(const Version& other) const;
};

class VersionRange {
 public:
  /// Every version.
  VersionRange() = default;

  static std::optional<VersionRange> parse(const std::string& text);

  /// A prerelease is only in "*", or in a range that names a prerelease of the same version.
  [[nodiscard]] bool contains(const Version& version) const;
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  struct Bound {
    Version version;
    bool is_lower = false;
    bool inclusive = false;
  };

  bool add(std::string comparison);

  std::vector<Bound> bounds_;
  std::string text_ = "*";
};

}  // namespace holm::tools
