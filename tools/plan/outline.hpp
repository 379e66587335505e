// The kernel's plan, arranged for reading. Text, JSON and Graphviz all show this one arrangement.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "holm/v1/plan.pb.h"
#include "tools/prepare/ready_game.hpp"

namespace holm::tools {

using Names = std::vector<std::string>;

struct Outline {
  struct Package {
    std::string name;
    std::string version;
    std::string source;  ///< "shipped", or its folder.
    std::string description;
    Names needs;  ///< Its own dependencies that are in the game.
  };

  /// In the order in which they are shown.
  enum class Channel { kStart, kFixed, kEvent, kFrame, kManual, kHook };

  struct System {
    v1::Plan::Entry entry;
    Channel channel = Channel::kFixed;
    /// For the tick's systems, in lowest terms. Otherwise zero.
    v1::Period period;
    /// Empty, and 0, for one that is in no wave. Waves count from 1 in the start, tick and frame.
    std::string stage;
    std::size_t wave = 0;
    Names beside;
    Names conditions;  ///< Such as "rules.State.mode is playing or over".
    /// "writes", "reads" and so on, each with types or systems. None is empty.
    std::vector<std::pair<std::string, Names>> access;

    [[nodiscard]] bool runs() const { return !entry.disabled() && entry.replaced_by().empty(); }
    /// "start", "fixed", "frame", "manual", or the name of another hook.
    [[nodiscard]] std::string trigger() const;
    /// "60 Hz", "every 2.5 s" or "every 0.1 s (10 Hz)"; empty without a period.
    [[nodiscard]] std::string pace() const;
  };

  /// The start, the tick or the frame.
  struct Sequence {
    std::string name;
    std::vector<v1::Plan::Wave> waves;
  };

  Outline(const ReadyGame& game, const v1::Plan& plan);

  std::string name;
  std::uint32_t tick_rate;
  std::string backend;
  Stages stages;
  std::vector<Package> packages;
  std::vector<Sequence> sequences;
  /// By channel, with shorter periods first, and then in the order in which they run.
  std::vector<System> systems;
  Names warnings;
};

/// docs/command.md describes the three.
std::string plan_text(const Outline& outline);
std::string plan_json(const Outline& outline);
std::string plan_dot(const Outline& outline);

}  // namespace holm::tools
