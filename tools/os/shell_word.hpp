#pragma once

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <string>

namespace holm::tools {

/// `text` as one word of a POSIX shell, in quotes only if it needs them.
inline std::string shell_word(const std::string& text) {
  const auto is_plain = [](char sign) {
    return absl::ascii_isalnum(sign) || absl::StrContains("%+,-./:=@_", sign);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return "'" + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + "'";
}

}  // namespace holm::tools
