#include "map_files.hpp"

#include <algorithm>
#include <assets/hint.hpp>

#include "libs/text/wording.hpp"
#include "libs/tiled/reader.hpp"
#include "report.hpp"

const tiled::Map* MapFiles::get(const std::string& name) {
  const auto [found, is_new] = entries_.try_emplace(name);
  Entry& entry = found->second;
  entry.is_used = true;
  if (is_new) {
    forget_reports();
    try {
      entry.map = tiled::read_map(name, [&](const std::string& asset) {
        const assets::File& file = entry.files.try_emplace(asset, asset).first->second;
        return file.exists() ? file.path() : std::filesystem::path();
      });
      for (const std::string& warning : entry.map->warnings) report(warning);
    } catch (const tiled::MapError& error) {
      const bool is_missing = !entry.files.at(name).exists();
      report("the map " + holm::text::quote(name) + " is not loaded: " + error.what() +
             (is_missing ? assets::hint(name) : ""));
    }
  }
  return entry.map ? &*entry.map : nullptr;
}

void MapFiles::refresh() {
  const auto now = std::chrono::steady_clock::now();
  if (now - refreshed_ < std::chrono::milliseconds(500)) return;
  refreshed_ = now;
  std::erase_if(entries_, [](const auto& named) {
    return !named.second.is_used || std::ranges::any_of(named.second.files, [](const auto& file) {
      return file.second.has_changed();
    });
  });
  for (auto& [name, entry] : entries_) entry.is_used = false;
}
