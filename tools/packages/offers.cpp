#include "tools/packages/offers.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/os/error.hpp"
#include "tools/packages/folders.hpp"

namespace holm::tools {
namespace {

using Kind = Origin::Kind;

// Where a repository may keep its packages.
constexpr std::array kDepths{".", "*", "*/*", "*/*/*"};

bool is_newer(const Offer* left, const Offer* right) {
  const auto rank = [](const Offer* offer) {
    const Version version = offer->manifest.version.value_or(Version());
    return std::pair(version.prerelease.empty(), version);
  };
  return rank(left) > rank(right);
}

}  // namespace

const Offer& Offers::in_folder(const fs::path& folder, const Origin& origin) {
  const fs::path real = fs::canonical(folder);
  const Offer*& known = by_folder_[{real, origin.git}];
  if (known != nullptr) return *known;
  // A link inside the game keeps its own spelling, which is the one that the user knows.
  fs::path spelling = (folder / "").lexically_normal().parent_path();
  std::error_code ignored;
  if (!fs::equivalent(spelling, folder, ignored)) spelling = real;

  Offer& offer = offers_.emplace_back(Offer{.origin = origin});
  if (fs::equivalent(real.parent_path(), sources_.shipped, ignored) ||
      fs::equivalent(real, renderer_beside(sources_.shipped), ignored)) {
    offer.origin = {Kind::kShipped};
  }
  // Mistakes in a manifest count only once the game uses its package.
  try {
    Mistakes mistakes;
    offer.manifest = read_manifest(spelling, game_folder_, mistakes);
    offer.is_misread = mistakes.count() > 0;
  } catch (const Error&) {
    offer.manifest = {.folder = spelling, .name = spelling.filename()};
    offer.is_misread = true;
  }
  offer.manifest.is_frozen = offer.origin.is_frozen();
  return *(known = &offer);
}

// The game's own package hides all others. A shipped one comes before the registry's, so that
// adding a package there changes no game that could do without it.
const Stock& Offers::stock(const std::string& name) {
  const auto [entry, is_new] = stocks_.try_emplace(name);
  Stock& stock = entry->second;
  if (!is_new) return stock;
  if (const Shelf& own = shelf(game_folder_ / "plugins"); own.contains(name)) {
    return stock = {{own.at(name)}, Urgency::kFixed};
  }
  if (const Shelf& shipped = shelf(sources_.shipped); shipped.contains(name)) {
    stock.offers.push_back(shipped.at(name));
  }
  add_registered(name, stock.offers);
  if (sources_.updated.contains(name)) stock.urgency = Urgency::kUpdated;
  if (const auto locked = sources_.lock.find(name); locked != sources_.lock.end()) {
    prefer_locked(name, locked->second, stock);
  }
  return stock;
}

const Offers::Shelf& Offers::shelf(const fs::path& home) {
  const auto [entry, is_new] = shelves_.try_emplace(home);
  if (!is_new) return entry->second;
  std::vector<fs::path> folders = match_folders(home, "*");
  if (home == sources_.shipped) folders.push_back(renderer_beside(home));
  for (const fs::path& folder : folders) {
    if (!has_manifest(folder)) continue;
    const Offer& offer = in_folder(folder);
    entry->second.emplace(offer.manifest.name, &offer);
  }
  return entry->second;
}

void Offers::add_registered(const std::string& name, std::vector<const Offer*>& offers) {
  if (sources_.registry.empty()) return;
  std::vector<const Offer*> registered;
  for (const fs::path& folder : match_folders(sources_.registry / name, "*")) {
    if (!has_manifest(folder)) continue;
    const Offer& offer = in_folder(folder, {Kind::kRegistry});
    if (offer.manifest.name == name) registered.push_back(&offer);
  }
  std::ranges::stable_sort(registered, is_newer);
  offers.insert(offers.end(), registered.begin(), registered.end());
}

void Offers::prefer_locked(const std::string& name, const LockedPackage& locked, Stock& stock) {
  if (locked.origin.kind != Kind::kRegistry && locked.origin.kind != Kind::kShipped) return;
  stock.urgency = Urgency::kLocked;
  if (locked.origin.kind == Kind::kShipped) return;
  const auto found = std::ranges::find_if(stock.offers, [&](const Offer* offer) {
    return offer->origin == locked.origin && offer->manifest.version &&
           offer->manifest.version->text == locked.version;
  });
  if (found != stock.offers.end()) {
    std::rotate(stock.offers.begin(), found, found + 1);
    return;
  }
  // On another machine, a version that is not there must not silently become another.
  const Manifest gone{
      .name = name, .place = locked.place, .version = Version::parse(locked.version)};
  offers_.push_back({.manifest = gone, .origin = locked.origin, .is_gone = true});
  stock.offers.insert(stock.offers.begin(), &offers_.back());
}

const Pin& Offers::pin(const Requirement& requirement, const Offer* by) {
  const auto [entry, is_new] = pins_.try_emplace(&requirement);
  Pin& pin = entry->second;
  if (!is_new || requirement.optional) return pin;
  // `holm add` has registered what a package needs by path.
  const bool is_copy = by != nullptr && by->origin.kind == Kind::kRegistry;
  try {
    if (requirement.git) pin.offer = &from_git(requirement);
    if (requirement.path && !is_copy) pin.offer = &by_path(requirement, by);
  } catch (const Error& error) {
    pin.fault = error.what();
  }
  return pin;
}

const Offer& Offers::by_path(const Requirement& requirement, const Offer* by) {
  const fs::path& path = requirement.path.value();
  const std::string shown = shorten(path.lexically_normal(), game_folder_);
  if (!has_manifest(path)) {
    throw Error("no manifest.toml in " + shown + "; give the path from this manifest's folder");
  }
  Origin origin;
  if (by != nullptr && by->origin.kind == Kind::kGit) {
    origin = by->origin;
    const fs::path repository = fs::canonical(checkout_of(origin.git).folder);
    if (shorten(fs::canonical(path), repository).is_absolute()) {
      throw Error(absl::StrCat(shown, " is outside the repository ", quote(origin.git.address),
                               "; a package from git can name only its neighbours by path"));
    }
  }
  const Offer& found = in_folder(path, origin);
  if (found.manifest.name == requirement.name) return found;
  throw Error(absl::StrCat("the package in ", shown, " is ", quote(found.manifest.name), ", not ",
                           quote(requirement.name), "; use that name, or another path"));
}

const Offer& Offers::from_git(const Requirement& requirement) {
  const GitSource& source = requirement.git.value();
  const Checkout& checkout = checkout_of(source);
  std::vector<std::string> others;
  for (const char* depth : kDepths) {
    for (const fs::path& folder : match_folders(checkout.folder, depth)) {
      if (!has_manifest(folder)) continue;
      const Offer& offer = in_folder(folder, {Kind::kGit, source, checkout.commit});
      if (offer.manifest.name == requirement.name) return offer;
      others.push_back(offer.manifest.name);
    }
  }
  throw Error(absl::StrCat("no package ", quote(requirement.name), " in ", source.text(), "; ",
                           suggest_or_list(requirement.name, others, "packages")));
}

const Checkout& Offers::checkout_of(const GitSource& source) {
  if (const auto known = checkouts_.find(source); known != checkouts_.end()) return known->second;
  std::string commit;
  for (const auto& [name, locked] : sources_.lock) {
    if (locked.origin.git == source) commit = locked.origin.commit;
  }
  return checkouts_[source] = sources_.fetch(source, commit);
}

std::vector<std::string> Offers::names() {
  std::vector<std::string> names;
  for (const fs::path& home : {game_folder_ / "plugins", sources_.shipped}) {
    for (const auto& [name, offer] : shelf(home)) names.push_back(name);
  }
  if (sources_.registry.empty()) return names;
  for (const fs::path& folder : match_folders(sources_.registry, "*")) {
    names.push_back(folder.filename());
  }
  return names;
}

}  // namespace holm::tools
