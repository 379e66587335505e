// The solver against trying every combination.
#include "tools/resolve/solver.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <deque>

#include "tests/kernel/property.hpp"

namespace holm::tools {
namespace {

using ecs::below;
using Choices = std::map<std::string, const Candidate*>;

Requirement need(const std::string& name, const std::string& range) {
  return {.name = name, .range = VersionRange::parse(range).value()};
}

class FakeSource : public PackageSource {
 public:
  Manifest& add(const std::string& name, int major) {
    Candidate& candidate = candidates_.emplace_back(
        Candidate{{.name = name, .version = Version::parse(absl::StrCat(major, ".0.0"))}});
    std::vector<const Candidate*>& candidates = lists[name].candidates;
    candidates.insert(candidates.begin(), &candidate);
    return candidate.manifest;
  }

  const CandidateList& candidates_for(const std::string& name) override { return lists[name]; }
  const Pin& pin(const Requirement& /*requirement*/, const Candidate* /*by*/) override {
    return none_;
  }

  Choices solve() {
    std::vector<Constraint> constraints;
    constraints.reserve(game.size());
    for (const Requirement& requirement : game) constraints.push_back({&requirement});
    const Solution solution = tools::solve(constraints, *this);
    return {solution.choices.begin(), solution.choices.end()};
  }

  std::vector<Requirement> game;
  std::map<std::string, CandidateList> lists;

 private:
  std::deque<Candidate> candidates_;
  Pin none_;
};

Requirement any_need(int packages) {
  constexpr std::array kSigns{"=", ">=", "<=", ">=", "<="};
  const std::string name = absl::StrCat("p", below(packages));
  if (below(3) == 0) return need(name, "*");
  return need(name, absl::StrCat(kSigns.at(below(kSigns.size())), 1 + below(3)));
}

void fill(FakeSource& source) {
  const int packages = 2 + below(4);
  for (int package = 0; package < packages; ++package) {
    const int versions = below(12) == 0 ? 0 : 2 + below(2);
    for (int major = 1; major <= versions; ++major) {
      Manifest& manifest = source.add(absl::StrCat("p", package), major);
      for (int count = below(3); count > 0; --count) {
        manifest.deps.emplace_back(any_need(packages)).optional = below(5) == 0;
      }
      if (below(6) == 0) manifest.conflicts.push_back(any_need(packages));
    }
  }
  for (int count = 1 + below(2); count > 0; --count) source.game.push_back(any_need(packages));
}

bool is_sound(const std::vector<Requirement>& game, const Choices& choices) {
  const auto has = [&](const Requirement& wanted) {
    return choices.contains(wanted.name) && choices.at(wanted.name) != nullptr;
  };
  const auto is_met = [&](const Requirement& wanted) {
    return has(wanted) ? wanted.range.contains(*choices.at(wanted.name)->manifest.version)
                       : wanted.optional;
  };
  return std::ranges::all_of(game, is_met) && std::ranges::all_of(choices, [&](const auto& choice) {
           if (choice.second == nullptr) return true;
           const Manifest& manifest = choice.second->manifest;
           return std::ranges::all_of(manifest.deps, is_met) &&
                  std::ranges::none_of(manifest.conflicts, [&](const Requirement& other) {
                    return other.name != manifest.name && is_met(other);
                  });
         });
}

// Each package at each of its versions, or left out.
std::vector<Choices> all_sound_choices(const FakeSource& source) {
  std::vector<Choices> all(1);
  for (const auto& [name, list] : source.lists) {
    for (const Choices& without : std::vector(all)) {
      for (const Candidate* candidate : list.candidates)
        all.emplace_back(without)[name] = candidate;
    }
  }
  std::erase_if(all, [&](const Choices& choices) { return !is_sound(source.game, choices); });
  return all;
}

void add_needed(const std::vector<Requirement>& needs, const Choices& choices, Choices& needed) {
  for (const Requirement& each : needs) {
    if (each.optional || !needed.emplace(each.name, choices.at(each.name)).second) continue;
    add_needed(choices.at(each.name)->manifest.deps, choices, needed);
  }
}

Choices needed_part(const FakeSource& source, const Choices& choices) {
  Choices needed;
  add_needed(source.game, choices, needed);
  return needed;
}

TEST(Solver, FindsASolutionIfThereIsOneAndBringsNothingElse) {
  std::array<int, 2> outcomes{};
  ecs::check_property(1500, [&] {
    FakeSource source;
    fill(source);
    const bool is_solvable = !all_sound_choices(source).empty();
    ++outcomes.at(is_solvable ? 1 : 0);
    const Choices found = source.solve();
    RC_ASSERT(is_sound(source.game, found) == is_solvable);
    if (is_solvable) RC_ASSERT(needed_part(source, found) == found);
  });
  EXPECT_GT(std::ranges::min(outcomes), 100);
}

TEST(Solver, KeepsAnyLockThatStillFits) {
  ecs::check_property(500, [] {
    FakeSource source;
    fill(source);
    const std::vector<Choices> all = all_sound_choices(source);
    RC_PRE(!all.empty());
    const Choices locked = needed_part(source, all[below(all.size())]);
    for (const auto& [name, candidate] : locked) {
      CandidateList& list = source.lists[name];
      std::iter_swap(list.candidates.begin(), std::ranges::find(list.candidates, candidate));
      list.priority = Priority::kLocked;
    }
    RC_ASSERT(source.solve() == locked);
  });
}

TEST(Solver, AnUpdatedPackageGetsTheNewestVersionThatAnySolutionHas) {
  ecs::check_property(500, [] {
    FakeSource source;
    fill(source);
    const std::vector<Choices> all = all_sound_choices(source);
    RC_PRE(!all.empty());
    const std::string name = source.game.back().name;
    source.lists[name].priority = Priority::kUpdated;
    const Version chosen = *source.solve().at(name)->manifest.version;
    for (const Choices& other : all) RC_ASSERT(!(*other.at(name)->manifest.version > chosen));
  });
}

// Plain backtracking would try all 10^40 combinations of the bystanders.
TEST(Solver, JumpsBackOverPackagesThatAreNotToBlame) {
  FakeSource source;
  source.add("a", 1).deps = {need("z", "1")};
  source.add("a", 2).deps = {need("z", "2")};
  source.add("z", 1);
  source.add("z", 2).deps = {need("nothing", "*")};
  source.game = {need("a", "*")};
  for (int package = 0; package < 40; ++package) {
    for (int major = 1; major <= 10; ++major) source.add(absl::StrCat("m", package), major);
    source.game.push_back(need(absl::StrCat("m", package), "*"));
  }
  const Choices found = source.solve();
  EXPECT_EQ(found.at("a")->manifest.version->text, "1.0.0");
  EXPECT_EQ(found.at("m7")->manifest.version->text, "10.0.0");
}

// Twelve packages cannot each have a version that no other has, if there are eleven.
TEST(Solver, GivesUpOnAHopelessSearch) {
  FakeSource source;
  for (int package = 0; package < 12; ++package) {
    source.game.push_back(need(absl::StrCat("p", package), "*"));
    for (int major = 1; major < 12; ++major) {
      Manifest& manifest = source.add(absl::StrCat("p", package), major);
      for (int other = 0; other < package; ++other) {
        manifest.conflicts.push_back(need(absl::StrCat("p", other), absl::StrCat(major)));
      }
    }
  }
  EXPECT_THROW(source.solve(), std::runtime_error);
}

}  // namespace
}  // namespace holm::tools
