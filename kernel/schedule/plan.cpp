#include "kernel/schedule/plan.hpp"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/schedule/precedence.hpp"
#include "kernel/world/suggestion.hpp"

namespace holm::ecs {
namespace {

// The graph has a node for each system, and after those a gate at the start of each stage and at
// the end of the last. Start hooks come before the first gate. A system is in the stage of the last
// gate that it must follow.
class Planner {
 public:
  Planner(std::span<const System> systems, const PlanRules& rules)
      : systems_(systems), rules_(rules), graph_(systems.size() + rules.stages.size() + 1) {
    for (const System& system : systems) {
      if (std::ranges::count(names_, system.name) > 0) fault(system.name, " is declared twice");
      names_.push_back(system.name);
      footprints_.emplace_back(system);
    }
  }

  absl::StatusOr<Plan> make() {
    for (std::size_t stage = 0; stage < rules_.stages.size(); ++stage) {
      graph_.add(gate(stage), gate(stage + 1));
    }
    for (std::size_t id = 0; id < systems_.size(); ++id) pin_to_stage(id);
    for (std::size_t id = 0; id < systems_.size(); ++id) add_constraints(id);
    if (!faults_.empty()) return absl::InvalidArgumentError(absl::StrJoin(faults_, "\n"));
    follow_senders();
    prefer_default_stage();
    return form_waves();
  }

 private:
  [[nodiscard]] std::size_t gate(std::size_t stage) const { return systems_.size() + stage; }

  [[nodiscard]] bool is_free_handler(std::size_t id) const {
    return systems_[id].trigger == Trigger::kEvent && systems_[id].stage.empty();
  }

  template <typename... Parts>
  void fault(const Parts&... parts) {
    faults_.push_back(absl::StrCat(parts...));
  }

  void pin_to_stage(std::size_t id) {
    const System& system = systems_[id];
    if (system.trigger == Trigger::kStart) {
      graph_.add(id, gate(0));
      return;
    }
    const std::size_t stages = rules_.stages.size();
    const auto stage = static_cast<std::size_t>(std::ranges::find(rules_.stages, system.stage) -
                                                rules_.stages.begin());
    if (stage == stages && !system.stage.empty()) {
      const std::string hint = suggestion(system.stage, rules_.stages);
      fault(system.name, ": no stage \"", system.stage, "\"",
            hint.empty() ? "; the stages are " + absl::StrJoin(rules_.stages, ", ") : hint);
    }
    graph_.add(gate(stage == stages ? 0 : stage), id);
    graph_.add(id, gate(std::min(stage + 1, stages)));
  }

  void add_constraints(std::size_t id) {
    for (const std::string& name : systems_[id].before) {
      if (const auto other = find_system(id, name)) require(id, *other);
    }
    for (const std::string& name : systems_[id].after) {
      if (const auto other = find_system(id, name)) require(*other, id);
    }
  }

  std::optional<std::size_t> find_system(std::size_t asker, const std::string& name) {
    const auto found = std::ranges::find(names_, name);
    if (found != names_.end()) return found - names_.begin();
    if (std::ranges::count(rules_.absent_packages, package_of(name)) == 0) {
      fault(names_[asker], ": no system \"", name, "\" to run before or after",
            suggestion(name, names_));
    }
    return std::nullopt;
  }

  void require(std::size_t first, std::size_t second) {
    if (graph_.add(first, second)) return;
    std::vector<std::string> chain;
    bool crosses_stages = false;
    for (const std::size_t node : graph_.path(second, first)) {
      crosses_stages |= node >= systems_.size();
      if (node < systems_.size()) chain.push_back(describe(node));
    }
    if (crosses_stages) {
      fault(names_[first], " cannot run before ", names_[second], ": the order of the stages puts ",
            absl::StrJoin(chain, " before "));
    } else {
      fault("these systems wait for each other in a cycle: ", absl::StrJoin(chain, " before "),
            " before ", names_[second]);
    }
  }

  [[nodiscard]] std::string describe(std::size_t id) const {
    if (systems_[id].trigger == Trigger::kStart) return names_[id] + " (a start hook)";
    if (systems_[id].stage.empty()) return names_[id];
    return absl::StrCat(names_[id], " (stage ", systems_[id].stage, ")");
  }

  // Spreads outwards from the systems that have a place of their own. So where events form a cycle,
  // the edge that is left out is the one that points back towards their source.
  void follow_senders() {
    const std::size_t count = systems_.size();
    std::vector<std::size_t> queue;
    std::vector<bool> queued(count);
    const auto enqueue = [&](std::size_t id) {
      if (!queued[id]) queue.push_back(id);
      queued[id] = true;
    };
    for (std::size_t id = 0; id < count; ++id) {
      if (!is_free_handler(id) && systems_[id].trigger != Trigger::kStart) enqueue(id);
    }
    follows_sender_.resize(count);
    for (std::size_t next = 0, spare = 0; next < queue.size() || spare < count;) {
      if (next == queue.size()) {
        if (is_free_handler(spare)) enqueue(spare);
        ++spare;
        continue;
      }
      const std::size_t sender = queue[next++];
      for (std::size_t id = 0; id < count; ++id) {
        if (is_free_handler(id) && intersect(footprints_[sender].sends, footprints_[id].receives)) {
          if (graph_.add(sender, id)) follows_sender_[id] = true;
          enqueue(id);
        }
      }
    }
  }

  void prefer_default_stage() {
    for (std::size_t id = 0; id < systems_.size(); ++id) {
      const System& system = systems_[id];
      if (!system.stage.empty() || system.trigger == Trigger::kStart || follows_sender_[id]) {
        continue;
      }
      std::size_t stage = rules_.default_stage;
      while (!graph_.add(gate(stage), id)) --stage;
    }
  }

  // Gates are numbered above the systems, so the order passes one only when no system can go first.
  Plan form_waves() const {
    Plan plan;
    std::vector<std::size_t> earliest(systems_.size() + rules_.stages.size() + 1);
    std::vector<std::pair<std::size_t, std::size_t>> in_stage;  // A system and its wave.
    std::optional<std::size_t> stage;
    std::size_t first_wave = 0;
    for (const std::size_t node : graph_.order()) {
      if (node >= systems_.size()) {
        stage = node - gate(0);
        first_wave = plan.tick.size();
        in_stage.clear();
      } else if (!stage) {
        plan.start.push_back({"", {node}});
      } else {
        std::size_t wave = std::max(first_wave, earliest[node]);
        for (const auto& [other, its_wave] : in_stage) {
          if (footprints_[node].conflicts_with(footprints_[other])) {
            wave = std::max(wave, its_wave + 1);
          }
        }
        if (wave == plan.tick.size()) plan.tick.push_back({rules_.stages[*stage], {}});
        plan.tick[wave].systems.push_back(node);
        in_stage.emplace_back(node, wave);
        for (const std::size_t next : graph_.successors(node)) {
          earliest[next] = std::max(earliest[next], wave + 1);
        }
      }
    }
    return plan;
  }

  std::span<const System> systems_;
  const PlanRules& rules_;
  Precedence graph_;
  std::vector<std::string> names_;
  std::vector<Footprint> footprints_;
  std::vector<bool> follows_sender_;
  std::vector<std::string> faults_;
};

}  // namespace

absl::StatusOr<Plan> make_plan(std::span<const System> systems, const PlanRules& rules) {
  if (rules.default_stage >= rules.stages.size()) {
    return absl::InvalidArgumentError("the game has no stages");
  }
  return Planner(systems, rules).make();
}

}  // namespace holm::ecs
