#include "kernel/schedule/plan.hpp"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "holm/suggestion.hpp"
#include "kernel/schedule/precedence.hpp"

namespace holm::ecs {
namespace {

// The graph has a node for each system that has a place, in the composition's order, and after
// those a gate at the start of each stage and at the end of the last. Start hooks come before the
// first gate, and the frame's stages after the tick's. A system is in the stage of the last gate
// that it must follow. Disabled systems stay in the graph, so that switching one off reorders no
// other.
class Planner {
 public:
  Planner(Plan& plan, const PlanRules& rules, std::vector<std::string>& faults)
      : plan_(plan), rules_(rules), faults_(faults), stages_(rules.tick.names) {
    stages_.insert(stages_.end(), rules.frame.names.begin(), rules.frame.names.end());
    for (const std::size_t id : plan.composition.order) {
      if (is_planned(plan.composition.members[id].system.trigger)) ids_.push_back(id);
    }
    graph_ = Precedence(gate(stages_.size()) + 1);
    follows_sender_.resize(ids_.size());
  }

  void fill() {
    for (std::size_t stage = 0; stage < stages_.size(); ++stage)
      graph_.add(gate(stage), gate(stage + 1));
    for (std::size_t node = 0; node < ids_.size(); ++node) pin_to_stage(node);
    for (std::size_t node = 0; node < ids_.size(); ++node) add_constraints(node);
    if (!faults_.empty()) return;
    follow_senders();
    prefer_default_stage();
    form_waves();
  }

 private:
  struct Placed {
    std::size_t node;
    std::size_t wave;
  };

  [[nodiscard]] std::size_t gate(std::size_t stage) const { return ids_.size() + stage; }
  [[nodiscard]] const Composition::Member& member(std::size_t node) const {
    return plan_.composition.members[ids_[node]];
  }
  [[nodiscard]] const System& system(std::size_t node) const { return member(node).system; }
  [[nodiscard]] bool is_free_handler(std::size_t node) const {
    return system(node).event_only && system(node).stage.empty();
  }

  /// The stages that a system can be in, and the position of the first among all.
  [[nodiscard]] std::pair<const Stages&, std::size_t> stages_of(std::size_t node) const {
    if (system(node).trigger == Trigger::kFrame) return {rules_.frame, rules_.tick.names.size()};
    return {rules_.tick, 0};
  }

  template <typename... Parts>
  void fault(const Parts&... parts) {
    faults_.push_back(absl::StrCat(parts...));
  }

  void pin_to_stage(std::size_t node) {
    const System& pinned = system(node);
    if (pinned.trigger == Trigger::kStart) {
      graph_.add(node, gate(0));
      return;
    }
    if (pinned.period && pinned.period->is_shorter_than_tick(rules_.tick_rate)) {
      fault(pinned.name, " would run more often than the game's ", rules_.tick_rate,
            " ticks a second; lower its rate, or raise tick_rate");
    }
    const auto [stages, first] = stages_of(node);
    const auto found = std::ranges::find(stages.names, pinned.stage);
    if (found != stages.names.end()) {
      graph_.add(gate(first + (found - stages.names.begin())), node);
      graph_.add(node, gate(first + (found - stages.names.begin()) + 1));
    } else if (pinned.stage.empty() && !stages.names.empty()) {
      graph_.add(gate(first), node);
      graph_.add(node, gate(first + stages.names.size()));
    } else {
      const bool elsewhere = std::ranges::count(stages_, pinned.stage) > 0;
      const std::string hint = suggestion(pinned.stage, stages.names);
      fault(member(node).origin, pinned.name, ": no stage \"", pinned.stage, "\"",
            elsewhere ? (first == 0 ? " for fixed systems" : " for frame systems") : "",
            hint.empty() ? "; the stages are " + absl::StrJoin(stages.names, ", ") : hint);
    }
  }

  void add_constraints(std::size_t node) {
    for (const std::string& name : system(node).before) {
      if (const auto other = find_node(node, name)) require(node, *other, member(node).origin);
    }
    for (const std::string& name : system(node).after) {
      if (const auto other = find_node(node, name)) require(*other, node, member(node).origin);
    }
  }

  std::optional<std::size_t> find_node(std::size_t asker, const std::string& name) {
    const Composition& composition = plan_.composition;
    const std::string prefix = member(asker).origin + system(asker).name + ": ";
    if (const std::optional<std::size_t> id = composition.find(name)) {
      const auto found = std::ranges::find(ids_, *id);
      if (found != ids_.end()) return found - ids_.begin();
      fault(prefix, name, " runs in no stage, so nothing can be before or after it");
    } else if (const auto error = composition.check_name(name, " to run before or after", rules_)) {
      fault(prefix, *error);
    }
    return std::nullopt;
  }

  void require(std::size_t first, std::size_t second, const std::string& origin) {
    plan_.constraints.push_back({ids_[first], ids_[second]});
    if (graph_.add(first, second)) return;
    std::vector<std::string> chain;
    bool crosses_stages = false;
    for (const std::size_t node : graph_.path(second, first)) {
      crosses_stages |= node >= gate(0);
      if (node < gate(0)) chain.push_back(describe(system(node)));
    }
    if (crosses_stages) {
      fault(origin, system(first).name, " cannot run before ", system(second).name,
            ": the order of the stages puts ", absl::StrJoin(chain, " before "));
    } else {
      fault(origin,
            "these systems wait for each other in a cycle: ", absl::StrJoin(chain, " before "),
            " before ", system(second).name);
    }
  }

  static std::string describe(const System& system) {
    if (system.trigger == Trigger::kStart) return system.name + " (a start hook)";
    return system.stage.empty() ? system.name
                                : absl::StrCat(system.name, " (stage ", system.stage, ")");
  }

  // Spreads outwards from the systems that have a place of their own. So where events form a cycle,
  // the edge that is left out is the one that points back towards their source.
  void follow_senders() {
    const std::size_t count = ids_.size();
    std::vector<std::size_t> queue;
    std::vector<bool> queued(count);
    const auto enqueue = [&](std::size_t node) {
      if (!queued[node]) queue.push_back(node);
      queued[node] = true;
    };
    for (std::size_t node = 0; node < count; ++node) {
      if (!is_free_handler(node) && system(node).trigger != Trigger::kStart) enqueue(node);
    }
    for (std::size_t next = 0, spare = 0; next < queue.size() || spare < count;) {
      if (next == queue.size()) {
        if (is_free_handler(spare)) enqueue(spare);
        ++spare;
        continue;
      }
      const std::size_t sender = queue[next++];
      for (std::size_t node = 0; node < count; ++node) {
        if (is_free_handler(node) &&
            intersect(member(sender).footprint.sends, member(node).footprint.receives)) {
          if (graph_.add(sender, node)) follows_sender_[node] = true;
          enqueue(node);
        }
      }
    }
  }

  void prefer_default_stage() {
    for (std::size_t node = 0; node < ids_.size(); ++node) {
      if (!system(node).stage.empty() || system(node).trigger == Trigger::kStart ||
          follows_sender_[node])
        continue;
      const auto [stages, first] = stages_of(node);
      std::size_t stage = first + stages.default_stage;
      while (!graph_.add(gate(stage), node)) --stage;
    }
  }

  // Gates are numbered above the systems, so the order passes one only when no system can go first.
  void form_waves() {
    std::vector<std::size_t> nodes;
    for (const std::size_t node : graph_.order()) {
      if (node < gate(0)) {
        if (member(node).runs()) nodes.push_back(node);
        continue;
      }
      if (node == gate(0)) {
        for (const std::size_t hook : nodes) plan_.start.push_back({"", {ids_[hook]}});
      } else {
        const std::size_t ended = node - gate(1);
        form_stage(nodes, stages_[ended],
                   ended < rules_.tick.names.size() ? plan_.tick : plan_.frame);
      }
      nodes.clear();
    }
  }

  void form_stage(const std::vector<std::size_t>& nodes, const std::string& stage,
                  std::vector<Wave>& waves) {
    const std::size_t first_wave = waves.size();
    std::vector<Placed> placed;
    for (const std::size_t node : nodes) {
      std::vector<Placed> ahead;
      std::size_t wave = first_wave;
      for (const Placed& other : placed) {
        const bool ordered = !graph_.path(other.node, node).empty();
        if (!ordered && !member(node).footprint.conflicts_with(member(other.node).footprint))
          continue;
        ahead.push_back(other);
        wave = std::max(wave, other.wave + 1);
        if (!ordered && package_of(system(node).name) != package_of(system(other.node).name)) {
          plan_.unordered.push_back({ids_[other.node], ids_[node]});
        }
      }
      for (const Placed& other : ahead) {
        if (other.wave + 1 == wave) plan_.waits.push_back({ids_[other.node], ids_[node]});
      }
      if (wave == waves.size()) waves.push_back({stage, {}});
      waves[wave].systems.push_back(ids_[node]);
      placed.push_back({node, wave});
    }
  }

  Plan& plan_;
  const PlanRules& rules_;
  std::vector<std::string>& faults_;
  std::vector<std::string> stages_;
  std::vector<std::size_t> ids_;  // By node.
  Precedence graph_{0};
  std::vector<bool> follows_sender_;
};

}  // namespace

absl::StatusOr<Plan> make_plan(std::span<const System> systems, const PlanRules& rules) {
  if (rules.tick.names.empty()) return absl::InvalidArgumentError("the game has no stages");
  std::vector<std::string> faults;
  Plan plan{Composition(systems, rules, faults)};
  Planner(plan, rules, faults).fill();
  if (!faults.empty()) return absl::InvalidArgumentError(absl::StrJoin(faults, "\n"));
  return plan;
}

}  // namespace holm::ecs
