// What many tests expect of a game with the package `tally`.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/harness/snapshot.hpp"
#include "tests/promises/plugins/tally_types.hpp"
#include "tests/promises/rigged_game.hpp"

namespace holm::promises {

/// The world holds the traces of one start hook and exactly `runs` runs of tally.count, each of
/// whose events was heard. `boost` is what other systems added to each count.
void expect_tally(const v1::Snapshot& world, std::uint64_t runs, std::uint64_t boost = 0);

/// No other plugin was restarted or skipped a run.
void expect_only_casualty(const harness::Ending& ending, const std::string& package);

/// The hash of the same packages, with no traps.
std::string undisturbed_hash(const RiggedGame& game, std::uint64_t ticks);

tally::Notes notes_of(const v1::Snapshot& world, const std::string& package);

/// The game did not start, and the kernel said this.
void expect_refusal(const harness::Ending& ending, const std::string& report);

/// How the kernel refuses a control request; the code is 0 if it does not.
harness::ControlError error_of(const std::function<void()>& request);

std::size_t occurrences(const std::string& text, const std::string& part);

/// The parameter of a test that tries many actions: one, and what the kernel must say of it.
struct Misdeed {
  std::string action;
  std::string report;

  friend std::ostream& operator<<(std::ostream& out, const Misdeed& misdeed) {
    return out << misdeed.action;
  }
};

}  // namespace holm::promises
