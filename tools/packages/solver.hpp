// Choosing one version of each package. A game cannot have two, since a type's name has only its
// package's name in it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/packages/manifest.hpp"
#include "tools/packages/origin.hpp"

namespace holm::tools {

/// One version of a package, from one place.
struct Offer {
  Manifest manifest;
  Origin origin;
  bool is_misread = false;  ///< Its manifest has a mistake.
  bool is_gone = false;     ///< Only the lock knows of it; it has no folder.
};

/// The sooner a package is decided, the surer it is to get its first choice.
enum class Urgency { kFixed, kUpdated, kLocked, kNew, kLast };

/// What there is for a name.
struct Stock {
  std::vector<const Offer*> offers;  ///< The best first.
  Urgency urgency = Urgency::kNew;
};

/// What a requirement names by `path` or `git`. Both are empty if it has neither.
struct Pin {
  const Offer* offer = nullptr;
  std::string fault;  ///< Why there is no offer, and the way out.
};

/// What it returns stays good, and the same, for as long as it lives.
class Market {
 public:
  virtual ~Market() = default;
  virtual const Stock& stock(const std::string& name) = 0;
  /// `by` has the requirement; null is the game.
  virtual const Pin& pin(const Requirement& requirement, const Offer* by) = 0;
};

/// A requirement in force.
struct Want {
  const Requirement* requirement = nullptr;
  const Offer* by = nullptr;   ///< Null is the game.
  const Offer* pin = nullptr;  ///< If set, no other will do.
  bool is_conflict = false;    ///< Its range is what must not be there.

  [[nodiscard]] bool brings() const { return !is_conflict && !requirement->optional; }
  [[nodiscard]] bool admits(const Offer& offer) const;
};

struct Solution {
  /// Every package that a want brings, in the order in which they were decided. Null where there
  /// is none of that name.
  std::vector<std::pair<std::string, const Offer*>> choices;
  /// By the package that they are about, those of the game and of every choice.
  std::map<std::string, std::vector<Want>> wants;
};

/// If every want can be met, a solution that does so. Otherwise one that shows why not, in which
/// some choice is null or fails a want. Throws if the search takes too long.
Solution solve(const std::vector<Want>& game, Market& market);

}  // namespace holm::tools
