// Backtracking that jumps straight back to a choice that is to blame for a dead end.
#include "tools/packages/solver.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

constexpr int kMostSteps = 100'000;

using Chosen = std::map<std::string, const Offer*>;

struct DeadEnd {
  std::set<std::string> culprits;  ///< With any other choice but of these, it would still be one.
  Chosen example;
  /// In the example, no version at all of some package would do. That explains the most.
  bool is_telling = false;
};

class Solver {
 public:
  Solver(const std::vector<Want>& game, Market& market) : game_(game), market_(market) {}

  Solution solve() {
    std::optional<DeadEnd> failure;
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
    for (const Want& want : game_) state_.wants[want.requirement->name].push_back(want);
  }

  std::optional<DeadEnd> search() {
    if (++steps_ > kMostSteps) {
      throw Error(
          "there are too many combinations of versions to try; narrow the ranges in game.toml");
    }
    const std::optional<std::string> name = next();
    if (!name) return std::nullopt;
    std::set<std::string> culprits;
    for (const Want& want : state_.wants[*name]) {
      if (want.by != nullptr) culprits.insert(want.by->manifest.name);
    }
    std::optional<DeadEnd> best;
    for (const Offer* offer : fitting(*name)) {
      const std::vector<Want> added = choose(*name, offer);
      std::optional<DeadEnd> failure = check(added);
      if (!failure) failure = search();
      if (!failure || must_restart_) return failure;
      retract(added);
      if (failure->culprits.erase(*name) == 0) return failure;
      culprits.merge(failure->culprits);
      if (!best || (failure->is_telling && !best->is_telling)) best = std::move(failure);
    }
    if (!best) best = DeadEnd{.example = chosen_, .is_telling = true};
    best->culprits = std::move(culprits);
    return best;
  }

  // Whether the newest wants suit what has been chosen.
  std::optional<DeadEnd> check(const std::vector<Want>& added) {
    for (const Want& want : added) {
      const std::string& name = want.requirement->name;
      const auto chosen = chosen_.find(name);
      if (chosen == chosen_.end() || want.admits(*chosen->second)) continue;
      // A path or a repository wins over a name, also when it turns up late.
      if (want.pin != nullptr && put_off_.insert(name).second) must_restart_ = true;
      return DeadEnd{{name, want.by->manifest.name}, chosen_, fitting(name).empty()};
    }
    return std::nullopt;
  }

  // Follows the example, and past it takes the best that there is, fitting or not.
  void complete(const Chosen& example) {
    while (const std::optional<std::string> name = next()) {
      std::vector<const Offer*> offers = fitting(*name);
      if (offers.empty()) offers = candidates(*name);
      if (example.contains(*name)) offers = {example.at(*name)};
      choose(*name, offers.empty() ? nullptr : offers[0]);
    }
  }

  std::optional<std::string> next() {
    std::optional<std::pair<Urgency, std::string>> first;
    for (const auto& [name, wants] : state_.wants) {
      if (chosen_.contains(name) || std::ranges::none_of(wants, &Want::brings)) continue;
      if (pin_of(name) != nullptr) return name;
      // Another package may yet say where it is.
      const bool waits = put_off_.contains(name) || fitting(name).empty();
      const Urgency urgency = waits ? Urgency::kLast : market_.stock(name).urgency;
      if (!first || urgency < first->first) first = {urgency, name};
    }
    return first ? std::optional(first->second) : std::nullopt;
  }

  const Offer* pin_of(const std::string& name) {
    for (const Want& want : state_.wants[name]) {
      if (want.pin != nullptr) return want.pin;
    }
    return nullptr;
  }

  std::vector<const Offer*> candidates(const std::string& name) {
    const Offer* pin = pin_of(name);
    return pin != nullptr ? std::vector{pin} : market_.stock(name).offers;
  }

  std::vector<const Offer*> fitting(const std::string& name) {
    std::vector<const Offer*> offers = candidates(name);
    for (const Want& want : state_.wants[name]) {
      std::erase_if(offers, [&](const Offer* offer) { return !want.admits(*offer); });
    }
    return offers;
  }

  std::vector<Want> choose(const std::string& name, const Offer* offer) {
    chosen_[name] = offer;
    state_.choices.emplace_back(name, offer);
    std::vector<Want> added;
    if (offer == nullptr) return added;
    for (const Requirement& dependency : offer->manifest.deps) {
      const Pin& pin = market_.pin(dependency, offer);
      if (pin.fault.empty()) added.push_back({&dependency, offer, pin.offer});
    }
    for (const Requirement& conflict : offer->manifest.conflicts) {
      if (conflict.name != name) added.push_back({&conflict, offer, nullptr, true});
    }
    for (const Want& want : added) state_.wants[want.requirement->name].push_back(want);
    return added;
  }

  void retract(const std::vector<Want>& added) {
    for (const Want& want : added) state_.wants[want.requirement->name].pop_back();
    chosen_.erase(state_.choices.back().first);
    state_.choices.pop_back();
  }

  const std::vector<Want>& game_;
  Market& market_;
  Solution state_;
  Chosen chosen_;
  std::set<std::string> put_off_;
  bool must_restart_ = false;
  int steps_ = 0;
};

}  // namespace

// A version that could not be read has been reported, and is in every range.
bool Want::admits(const Offer& offer) const {
  const std::optional<Version>& version = offer.manifest.version;
  const bool in_range = !version || requirement->range.contains(*version);
  return is_conflict ? !in_range : in_range && (pin == nullptr || pin == &offer);
}

Solution solve(const std::vector<Want>& game, Market& market) {
  return Solver(game, market).solve();
}

}  // namespace holm::tools
