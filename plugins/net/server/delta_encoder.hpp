// Keeps the baseline: what clients have been sent. Deltas are made against it, and a joiner's
// snapshot is made from it.
#pragma once

#include <cstdint>
#include <holm/holm.hpp>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/wire.hpp"

/// Who may see a value: a player's character, or one of these two.
using Audience = holm::Entity;
inline constexpr Audience kEveryone{};
inline constexpr Audience kNobody{~std::uint64_t{0}};

struct EncodedValue {
  Audience audience;
  std::string bytes;
};

/// What has changed in one type since the last frame.
struct TypeChanges {
  /// The values are all that there are, so whatever else the baseline has is gone.
  bool is_full = false;
  std::vector<std::uint64_t> removed = {};  ///< These come first.
  std::vector<std::pair<std::uint64_t, EncodedValue>> values = {};
  std::vector<EncodedValue> events = {};
};

/// A serialised Changes for each audience. A client is sent that for everyone, and then its own.
using Deltas = std::map<Audience, std::string>;

class DeltaEncoder {
 public:
  /// Takes the changes of each type, in order of number.
  Deltas advance(std::vector<TypeChanges> changes);
  [[nodiscard]] std::string snapshot_for(holm::Entity character) const;

 private:
  std::vector<std::unordered_map<std::uint64_t, EncodedValue>> types_;
};
