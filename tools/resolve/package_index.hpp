// Every package that a game could use. Each is read once, and only when something asks for it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "tools/resolve/lock.hpp"
#include "tools/resolve/solver.hpp"

namespace holm::tools {

/// The files of a commit.
struct Checkout {
  fs::path folder;
  std::string commit;
};

/// Where packages come from besides the game's own folders, and which are preferred.
struct Sources {
  fs::path shipped;
  fs::path registry;  ///< May be empty.
  /// The entries that stay as they are for as long as they fit.
  Lock lock;
  /// Packages that `holm update` names. To let them move on, those in `lock` may have to.
  std::set<std::string> updated;
  /// The files of `commit` or, if that is empty, of the commit that the source names now.
  std::function<Checkout(const GitSource& source, const std::string& commit)> fetch;
};

class PackageIndex final : public PackageSource {
 public:
  PackageIndex(fs::path game_folder, const Sources& sources)
      : game_folder_(std::move(game_folder)), sources_(sources) {}

  /// The package in a folder that has a manifest.
  const Candidate& in_folder(const fs::path& folder, const Origin& origin = {});

  const CandidateList& candidates_for(const std::string& name) override;
  const Pin& pin(const Requirement& requirement, const Candidate* by) override;

  /// Every name that has candidates, for suggestions.
  [[nodiscard]] std::vector<std::string> names();

 private:
  using PackagesByName = std::map<std::string, const Candidate*>;

  const PackagesByName& packages_in(const fs::path& home);
  void add_registered(const std::string& name, std::vector<const Candidate*>& candidates);
  void prefer_locked(const std::string& name, const LockedPackage& locked, CandidateList& list);
  const Candidate& by_path(const Requirement& requirement, const Candidate* by);
  const Candidate& from_git(const Requirement& requirement);
  const Checkout& checkout_of(const GitSource& source);

  fs::path game_folder_;
  const Sources& sources_;
  std::deque<Candidate> candidates_;  ///< A deque keeps references good as it grows.
  /// Two branches that are at the same commit now are still two sources.
  std::map<std::pair<fs::path, GitSource>, const Candidate*> by_folder_;
  std::map<fs::path, PackagesByName> by_parent_folder_;
  std::map<std::string, CandidateList> lists_;
  std::map<const Requirement*, Pin> pins_;
  std::map<GitSource, Checkout> checkouts_;
};

}  // namespace holm::tools
