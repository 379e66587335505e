// Every package that a game could use. Each is read once, and only when something asks for it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "tools/packages/git_checkouts.hpp"
#include "tools/packages/lock.hpp"
#include "tools/packages/solver.hpp"

namespace holm::tools {

/// Where packages come from besides the game's own folders, and which are preferred.
struct Sources {
  fs::path shipped;
  fs::path registry;  ///< May be empty.
  /// The entries that stay as they are for as long as they fit.
  Lock lock;
  /// Packages that `holm update` names. To let them move on, those in `lock` may have to.
  std::set<std::string> updated;
  /// As check_out().
  std::function<Checkout(const GitSource& source, const std::string& commit)> fetch;
};

class Offers final : public Market {
 public:
  Offers(fs::path game_folder, const Sources& sources)
      : game_folder_(std::move(game_folder)), sources_(sources) {}

  /// The package in a folder that has a manifest.
  const Offer& in_folder(const fs::path& folder, const Origin& origin = {});

  const Stock& stock(const std::string& name) override;
  const Pin& pin(const Requirement& requirement, const Offer* by) override;

  /// Every name that has a stock, for suggestions.
  [[nodiscard]] std::vector<std::string> names();

 private:
  using Shelf = std::map<std::string, const Offer*>;

  const Shelf& shelf(const fs::path& home);
  void add_registered(const std::string& name, std::vector<const Offer*>& offers);
  void prefer_locked(const std::string& name, const LockedPackage& locked, Stock& stock);
  const Offer& by_path(const Requirement& requirement, const Offer* by);
  const Offer& from_git(const Requirement& requirement);
  const Checkout& checkout_of(const GitSource& source);

  fs::path game_folder_;
  const Sources& sources_;
  std::deque<Offer> offers_;  ///< A deque keeps references good as it grows.
  /// Two branches that are at the same commit now are still two sources.
  std::map<std::pair<fs::path, GitSource>, const Offer*> by_folder_;
  std::map<fs::path, Shelf> shelves_;
  std::map<std::string, Stock> stocks_;
  std::map<const Requirement*, Pin> pins_;
  std::map<GitSource, Checkout> checkouts_;
};

}  // namespace holm::tools
