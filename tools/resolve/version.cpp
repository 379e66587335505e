#include "tools/resolve/version.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace holm::tools {
namespace {

constexpr std::size_t kMostDigits = 18;

bool is_number(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

bool is_identifier(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '-';
  });
}

// Removes `mark` and the dotted identifiers after it.
bool cut_suffix(std::string& text, char mark, std::vector<std::string>& identifiers) {
  const std::size_t at = text.find(mark);
  if (at == std::string::npos) return true;
  identifiers = absl::StrSplit(text.substr(at + 1), '.');
  text.resize(at);
  return std::ranges::all_of(identifiers, is_identifier);
}

// A version of which only the first `given` numbers are written.
struct Partial {
  Version version;
  std::size_t given = 0;
  bool wildcard = false;

  // The first version that differs in one of the first `count` numbers.
  [[nodiscard]] Version past(std::size_t count) const {
    Version next;
    std::copy_n(version.numbers.begin(), count, next.numbers.begin());
    ++next.numbers[count - 1];
    return next;
  }
};

std::optional<Partial> parse_partial(std::string text) {
  Partial partial{.version = {.text = text}};
  std::vector<std::string> metadata;
  if (!cut_suffix(text, '+', metadata) || !cut_suffix(text, '-', partial.version.prerelease)) {
    return std::nullopt;
  }
  const std::vector<std::string> parts = absl::StrSplit(text, '.');
  if (parts.size() > 3) return std::nullopt;
  for (const std::string& part : parts) {
    if (part == "*" || part == "x" || part == "X") {
      partial.wildcard = true;
    } else if (!partial.wildcard && is_number(part) && part.size() <= kMostDigits) {
      partial.version.numbers[partial.given++] = std::stoull(part);
    } else {
      return std::nullopt;
    }
  }
  if (partial.given < 3 && !partial.version.prerelease.empty()) return std::nullopt;
  return partial;
}

std::weak_ordering compare_identifiers(const std::string& left, const std::string& right) {
  if (is_number(left) != is_number(right)) return is_number(right) <=> is_number(left);
  if (is_number(left) && left.size() != right.size()) return left.size() <=> right.size();
  return left <=> right;
}

}  // namespace

std::optional<Version> Version::parse(const std::string& text) {
  const std::optional<Partial> partial = parse_partial(text);
  return partial && partial->given == 3 ? std::optional(partial->version) : std::nullopt;
}

std::weak_ordering Version::operator<=>(const Version& other) const {
  if (numbers != other.numbers) return numbers <=> other.numbers;
  if (prerelease.empty() || other.prerelease.empty()) {
    return prerelease.empty() <=> other.prerelease.empty();
  }
  return std::lexicographical_compare_three_way(prerelease.begin(), prerelease.end(),
                                                other.prerelease.begin(), other.prerelease.end(),
                                                compare_identifiers);
}

std::optional<VersionRange> VersionRange::parse(const std::string& text) {
  VersionRange range;
  range.text_ = text;
  const std::vector<std::string> comparisons = absl::StrSplit(text, ',');
  for (const std::string& comparison : comparisons) {
    if (!range.add(comparison)) return std::nullopt;
  }
  return range;
}

bool VersionRange::add(std::string comparison) {
  absl::StripAsciiWhitespace(&comparison);
  const std::size_t length = std::min(comparison.find_first_not_of("<>=^~"), comparison.size());
  std::string sign = comparison.substr(0, length);
  comparison.erase(0, length);
  absl::StripLeadingAsciiWhitespace(&comparison);
  const std::optional<Partial> partial = parse_partial(comparison);
  if (!partial) return false;
  const auto& [version, given, wildcard] = *partial;
  if (given == 0) return sign.empty();
  if (sign.empty()) sign += wildcard ? '=' : '^';

  const Bound from{version, true, true};
  const Bound up_to = given == 3 ? Bound{version, false, true} : Bound{partial->past(given)};
  if (sign == "=") {
    bounds_.insert(bounds_.end(), {from, up_to});
  } else if (sign == "~") {
    bounds_.insert(bounds_.end(), {from, {partial->past(std::min<std::size_t>(given, 2))}});
  } else if (sign == "^") {
    std::size_t kept = 1;
    while (kept < given && version.numbers[kept - 1] == 0) ++kept;
    bounds_.insert(bounds_.end(), {from, {partial->past(kept)}});
  } else if (sign == ">=") {
    bounds_.push_back(from);
  } else if (sign == "<=") {
    bounds_.push_back(up_to);
  } else if (sign == ">") {
    bounds_.push_back({up_to.version, true, !up_to.inclusive});
  } else if (sign == "<") {
    bounds_.push_back({version});
  } else {
    return false;
  }
  return true;
}

bool VersionRange::contains(const Version& version) const {
  const auto admits = [&](const Bound& bound) {
    const std::weak_ordering order = version <=> bound.version;
    return std::is_eq(order) ? bound.inclusive : std::is_gt(order) == bound.is_lower;
  };
  const auto invites_prerelease = [&](const Bound& bound) {
    return !bound.version.prerelease.empty() && bound.version.numbers == version.numbers;
  };
  return std::ranges::all_of(bounds_, admits) && (version.prerelease.empty() || bounds_.empty() ||
                                                  std::ranges::any_of(bounds_, invites_prerelease));
}

}  // namespace holm::tools
