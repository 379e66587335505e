// What libFuzzer can feed. A reader may refuse bad input, but what it takes must be sound.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace holm::fuzz {

using Seeds = std::vector<std::string>;

struct Reader {
  void (*read)(std::string_view input);
  /// Good inputs, from which the fuzzer starts.
  Seeds (*seeds)();
};

extern const Reader kReplies;
extern const Reader kHandshakes;
extern const Reader kPosts;
extern const Reader kSaves;
extern const Reader kCapsules;
extern const Reader kConditions;
extern const Reader kNetwork;
extern const Reader kModels;

/// Ends the process with that message, unless it holds.
void insist(bool holds, const std::string& what);

}  // namespace holm::fuzz
