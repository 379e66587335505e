// The server's copy of what it has told its clients. Changes are found against it, and a joiner's
// snapshot is made from it.
#pragma once

#include <cstdint>
#include <holm/entity.hpp>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/wire.hpp"

/// Who may see a value: a player's character, or one of these two.
using Audience = holm::Entity;
inline constexpr Audience kEveryone{};
inline constexpr Audience kNobody{~std::uint64_t{0}};

struct Told {
  Audience audience;
  std::string bytes;
};

/// What has become of one type since the last frame.
struct News {
  /// The values are all that there are, so whatever else was mirrored is gone.
  bool is_whole = false;
  std::vector<std::uint64_t> removed = {};  ///< These come first.
  std::vector<std::pair<std::uint64_t, Told>> values = {};
  std::vector<Told> events = {};
};

/// A serialised Changes for each audience. A client is sent that for everyone, and then its own.
using Parts = std::map<Audience, std::string>;

class Mirror {
 public:
  /// Takes the news of each type, in order of number.
  Parts advance(std::vector<News> news);
  [[nodiscard]] std::string snapshot_for(holm::Entity character) const;

 private:
  std::vector<std::unordered_map<std::uint64_t, Told>> types_;
};
