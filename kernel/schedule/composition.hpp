// Which of the declared systems a game has, once packages have replaced each other's and the game
// has had its say, and whom each of them can ask.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernel/schedule/system.hpp"

namespace holm::ecs {

/// What a game changes about one system; see SystemOverride in proto/holm/v1/game.proto.
struct Override {
  std::string system;
  bool disabled = false;
  std::string stage;
  std::optional<std::vector<std::string>> before;
  std::optional<std::vector<std::string>> after;
  std::string origin;
};

struct Stages {
  std::vector<std::string> names;
  std::size_t default_stage = 0;
};

struct PlanRules {
  Stages tick;  ///< At least one.
  Stages frame;
  /// Naming a system of one of these is no fault, and has no effect.
  std::vector<std::string> absent_packages;
  std::vector<Override> overrides;
  std::uint32_t tick_rate = 60;
};

/// Systems go by their position among those that were declared.
struct Composition {
  struct Member {
    /// With the place in the order that it has in this game.
    System system;
    /// With what the systems that it asks read.
    Footprint footprint;
    bool disabled = false;
    std::optional<std::size_t> replaced_by;
    /// For each of its `asks`; empty where that is absent or disabled.
    std::vector<std::optional<std::size_t>> callees;
    /// Begins a message about its place, if the game has moved it.
    std::string origin;

    [[nodiscard]] bool runs() const { return !disabled && !replaced_by; }
  };

  /// Adds to `faults` whatever is wrong, and goes on without it.
  Composition(std::span<const System> systems, const PlanRules& rules,
              std::vector<std::string>& faults);

  /// The system that answers to a name: its replacement, if it has one.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;

  /// `no system "a.b"`, the purpose and a suggestion; nothing if its package is absent.
  [[nodiscard]] std::optional<std::string> check_name(const std::string& name, const char* purpose,
                                                      const PlanRules& rules) const;

  std::vector<Member> members;
  /// Those that are not replaced, each replacement standing where its original did.
  std::vector<std::size_t> order;
};

}  // namespace holm::ecs
