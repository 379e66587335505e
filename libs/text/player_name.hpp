// What a player may be called. The command checks it early, and the server again.
#pragma once

#include <re2/re2.h>

#include <string>

namespace holm::text {

inline constexpr const char* kPlayerNameRule =
    "a name has 1 to 32 characters, on one line and with no space at its ends";

inline bool is_player_name(const std::string& name) {
  static const RE2 kName(R"([^\pC\pZ]([^\pC]{0,30}[^\pC\pZ])?)");
  return RE2::FullMatch(name, kName);
}

}  // namespace holm::text
