#pragma once

#include <map>
#include <optional>

#include "loading/source_files.hpp"

/// What has been loaded from assets, by name.
template <class Asset>
class CacheEntries {
 public:
  /// Calls load(sources) if it has none of that name. The result lasts until refresh().
  template <class Load>
  Asset& find(const std::string& name, Load load) {
    Entry& entry = entries_[name];
    entry.idle_refreshes = 0;
    if (!entry.asset) entry.asset.emplace(load(entry.sources));
    return *entry.asset;
  }

  /// Drops what has changed on disk, or has long been unused.
  void refresh() {
    for (auto& [name, entry] : entries_) {
      ++entry.idle_refreshes;
      if (entry.sources.have_changed()) entry.asset.reset();
    }
    std::erase_if(entries_, [](const auto& each) { return each.second.idle_refreshes > kMaxIdle; });
  }

 private:
  static constexpr int kMaxIdle = 240;

  struct Entry {
    std::optional<Asset> asset;
    SourceFiles sources;
    int idle_refreshes = 0;
  };

  std::map<std::string, Entry> entries_;
};
