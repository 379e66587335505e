// Backtracking that jumps straight back to a choice that is to blame for a failure.
#include "tools/resolve/solver.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

constexpr int kMostSteps = 100'000;

using Chosen = std::map<std::string, const Candidate*>;

struct Failure {
  std::set<std::string> culprits;  ///< With any other choice but of these, it would still be one.
  Chosen example;
  /// In the example, no version at all of some package would do. That explains the most.
  bool has_no_candidate = false;
};

class Solver {
 public:
  Solver(const std::vector<Constraint>& game, PackageSource& source)
      : game_(game), source_(source) {}

  Solution solve() {
    std::optional<Failure> failure;
    do {
      start();
      failure = search();
    } while (must_restart_);
    if (failure) {
      start();
      complete(failure->example);
    }
    return std::move(state_);
  }

 private:
  void start() {
    state_ = {};
    chosen_.clear();
    must_restart_ = false;
    for (const Constraint& constraint : game_)
      state_.constraints[constraint.requirement->name].push_back(constraint);
  }

  std::optional<Failure> search() {
    if (++steps_ > kMostSteps) {
      throw Error(
          "there are too many combinations of versions to try; narrow the ranges in game.toml");
    }
    const std::optional<std::string> name = next();
    if (!name) return std::nullopt;
    std::set<std::string> culprits;
    for (const Constraint& constraint : state_.constraints[*name]) {
      if (constraint.by != nullptr) culprits.insert(constraint.by->manifest.name);
    }
    std::optional<Failure> best;
    for (const Candidate* candidate : fitting(*name)) {
      const std::vector<Constraint> added = choose(*name, candidate);
      std::optional<Failure> failure = check(added);
      if (!failure) failure = search();
      if (!failure || must_restart_) return failure;
      retract(added);
      if (failure->culprits.erase(*name) == 0) return failure;
      culprits.merge(failure->culprits);
      if (!best || (failure->has_no_candidate && !best->has_no_candidate))
        best = std::move(failure);
    }
    if (!best) best = Failure{.example = chosen_, .has_no_candidate = true};
    best->culprits = std::move(culprits);
    return best;
  }

  // Whether the newest constraints suit what has been chosen.
  std::optional<Failure> check(const std::vector<Constraint>& added) {
    for (const Constraint& constraint : added) {
      const std::string& name = constraint.requirement->name;
      const auto chosen = chosen_.find(name);
      if (chosen == chosen_.end() || constraint.admits(*chosen->second)) continue;
      // A path or a repository wins over a name, also when it turns up late.
      if (constraint.pin != nullptr && deferred_.insert(name).second) must_restart_ = true;
      return Failure{{name, constraint.by->manifest.name}, chosen_, fitting(name).empty()};
    }
    return std::nullopt;
  }

  // Follows the example, and past it takes the best that there is, fitting or not.
  void complete(const Chosen& example) {
    while (const std::optional<std::string> name = next()) {
      std::vector<const Candidate*> candidates = fitting(*name);
      if (candidates.empty()) candidates = all_candidates(*name);
      if (example.contains(*name)) candidates = {example.at(*name)};
      choose(*name, candidates.empty() ? nullptr : candidates[0]);
    }
  }

  std::optional<std::string> next() {
    std::optional<std::pair<Priority, std::string>> first;
    for (const auto& [name, constraints] : state_.constraints) {
      if (chosen_.contains(name) || std::ranges::none_of(constraints, &Constraint::is_required))
        continue;
      if (pin_of(name) != nullptr) return name;
      // Another package may yet say where it is.
      const bool waits = deferred_.contains(name) || fitting(name).empty();
      const Priority priority = waits ? Priority::kLast : source_.candidates_for(name).priority;
      if (!first || priority < first->first) first = {priority, name};
    }
    return first ? std::optional(first->second) : std::nullopt;
  }

  const Candidate* pin_of(const std::string& name) {
    for (const Constraint& constraint : state_.constraints[name]) {
      if (constraint.pin != nullptr) return constraint.pin;
    }
    return nullptr;
  }

  std::vector<const Candidate*> all_candidates(const std::string& name) {
    const Candidate* pin = pin_of(name);
    return pin != nullptr ? std::vector{pin} : source_.candidates_for(name).candidates;
  }

  std::vector<const Candidate*> fitting(const std::string& name) {
    std::vector<const Candidate*> candidates = all_candidates(name);
    for (const Constraint& constraint : state_.constraints[name]) {
      std::erase_if(candidates,
                    [&](const Candidate* candidate) { return !constraint.admits(*candidate); });
    }
    return candidates;
  }

  std::vector<Constraint> choose(const std::string& name, const Candidate* candidate) {
    chosen_[name] = candidate;
    state_.choices.emplace_back(name, candidate);
    std::vector<Constraint> added;
    if (candidate == nullptr) return added;
    for (const Requirement& dependency : candidate->manifest.deps) {
      const Pin& pin = source_.pin(dependency, candidate);
      if (pin.error.empty()) added.push_back({&dependency, candidate, pin.candidate});
    }
    for (const Requirement& conflict : candidate->manifest.conflicts) {
      if (conflict.name != name) added.push_back({&conflict, candidate, nullptr, true});
    }
    for (const Constraint& constraint : added)
      state_.constraints[constraint.requirement->name].push_back(constraint);
    return added;
  }

  void retract(const std::vector<Constraint>& added) {
    for (const Constraint& constraint : added)
      state_.constraints[constraint.requirement->name].pop_back();
    chosen_.erase(state_.choices.back().first);
    state_.choices.pop_back();
  }

  const std::vector<Constraint>& game_;
  PackageSource& source_;
  Solution state_;
  Chosen chosen_;
  std::set<std::string> deferred_;
  bool must_restart_ = false;
  int steps_ = 0;
};

}  // namespace

// A version that could not be read has been reported, and is in every range.
bool Constraint::admits(const Candidate& candidate) const {
  const std::optional<Version>& version = candidate.manifest.version;
  const bool in_range = !version || requirement->range.contains(*version);
  return is_conflict ? !in_range : in_range && (pin == nullptr || pin == &candidate);
}

Solution solve(const std::vector<Constraint>& game, PackageSource& source) {
  return Solver(game, source).solve();
}

}  // namespace holm::tools
