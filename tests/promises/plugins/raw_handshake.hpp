// What the raw plugin says before its first run. A `mistake` that is not known changes nothing.
#pragma once

#include <cstdint>
#include <string>

#include "holm/layout/handle.hpp"
#include "holm/v1/plugin.pb.h"

namespace holm::promises {

struct Cell {
  std::uint64_t value = 0;
  layout::Handle note;
};

/// Declares the component Cell, the event Ping and the message Word, which is laid out as a Cell,
/// and imports tally.Count and tally.Stock. With $REVERSED set, each pair is in the other order.
v1::FromPlugin raw_hello(const std::string& mistake);

/// The systems, by id. kWork has one query that writes Cell, and one that reads Count and Stock.
/// kPassive declares nothing. kWork may ask kServe, which takes and gives a Word.
enum RawSystem : std::uint32_t { kStart, kWork, kPassive, kServe };

v1::FromPlugin raw_declare(const std::string& mistake);

/// The full name of one of this package's types.
std::string own(const std::string& name);

}  // namespace holm::promises
