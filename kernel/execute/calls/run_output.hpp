// All that a run hands back besides its writes in place, checked and taken out of shared memory.
// Nothing that has passed these checks can fail later. An error is a phrase that follows "passed".
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/execute/calls/bound_system.hpp"
#include "kernel/world/commands.hpp"

namespace holm::kernel {

inline constexpr int kMaxCallsInTransaction = 1024;
inline constexpr double kMaxTimeScale = 100;

struct RunOutput {
  ecs::CommandList commands;
  /// Each with its own heap, as in a post.
  std::vector<v1::Transaction> transactions;
  std::optional<std::string> refusal;
  /// A manual system's answers, or a save hook's state.
  std::string bytes;
  std::optional<v1::Steering> steering;
  WrittenRows written;

  /// Whether anything is left to do once the run is committed.
  [[nodiscard]] bool needs_applying() const {
    return !commands.empty() || !transactions.empty() || steering;
  }
};

/// Also replaces the local handles in the columns that the run wrote. `rows` is its number of
/// arguments.
absl::StatusOr<RunOutput> read_output(const v1::Done& done, const BoundSystem& system, Lane lane,
                                      std::uint64_t rows, GameState& state);

/// For a run that has no output: only replaces the local handles in its columns.
absl::Status check_columns(const BoundSystem& system, ecs::World& world);

/// `rows` values of a message type from a plugin's outbox, with their handles adopted.
absl::StatusOr<std::string> read_messages(const PluginSlot& slot, std::optional<ecs::TypeId> type,
                                          std::uint64_t offset, std::uint64_t rows,
                                          ecs::World& world);

/// The transaction with every argument checked and filled in, and a heap of its own in place of
/// `local`.
absl::StatusOr<v1::Transaction> read_transaction(const v1::Transaction& given, ecs::Bytes local,
                                                 GameState& state);

absl::Status check_time_scale(double scale);

}  // namespace holm::kernel
