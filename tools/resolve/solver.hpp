// Choosing one version of each package. A game cannot have two, since a type's name has only its
// package's name in it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/resolve/manifest.hpp"
#include "tools/resolve/origin.hpp"

namespace holm::tools {

/// One version of a package, from one place.
struct Candidate {
  Manifest manifest;
  Origin origin;
  bool has_errors = false;      ///< Its manifest has an error.
  bool is_unavailable = false;  ///< Only the lock knows of it; it has no folder.
};

/// The sooner a package is decided, the surer it is to get its first choice.
enum class Priority { kFixed, kUpdated, kLocked, kNew, kLast };

/// What there is for a name.
struct CandidateList {
  std::vector<const Candidate*> candidates;  ///< The best first.
  Priority priority = Priority::kNew;
};

/// What a requirement names by `path` or `git`. Both are empty if it has neither.
struct Pin {
  const Candidate* candidate = nullptr;
  std::string error;  ///< Why there is no candidate, and the way out.
};

/// What it returns stays good, and the same, for as long as it lives.
class PackageSource {
 public:
  virtual ~PackageSource() = default;
  virtual const CandidateList& candidates_for(const std::string& name) = 0;
  /// `by` has the requirement; null is the game.
  virtual const Pin& pin(const Requirement& requirement, const Candidate* by) = 0;
};

/// A requirement in force.
struct Constraint {
  const Requirement* requirement = nullptr;
  const Candidate* by = nullptr;   ///< Null is the game.
  const Candidate* pin = nullptr;  ///< If set, no other will do.
  bool is_conflict = false;        ///< Its range is what must not be there.

  [[nodiscard]] bool is_required() const { return !is_conflict && !requirement->optional; }
  [[nodiscard]] bool admits(const Candidate& candidate) const;
};

struct Solution {
  /// Every package that a constraint brings, in the order in which they were decided. Null where
  /// there is none of that name.
  std::vector<std::pair<std::string, const Candidate*>> choices;
  /// By the package that they are about, those of the game and of every choice.
  std::map<std::string, std::vector<Constraint>> constraints;
};

/// If every constraint can be met, a solution that does so. Otherwise one that shows why not, in
/// which some choice is null or fails a constraint. Throws if the search takes too long.
Solution solve(const std::vector<Constraint>& game, PackageSource& source);

}  // namespace holm::tools
